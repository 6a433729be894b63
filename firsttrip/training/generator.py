"""Rebuild the serving generator, or tune it on a team's own replies."""

import json
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import tensorflow as tf

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.progress import console
from firsttrip.inference.shape import Arrays
from firsttrip.social.decoding import END, START, UNKNOWN
from firsttrip.social.phrases import ACTS, COPY, phrases, wording_tokens
from firsttrip.social.politeness import PolitenessModel
from firsttrip.social.positivity import cheer
from firsttrip.social.situation import MOODS, NEWS
from firsttrip.training import loop, onnx_files, seq2seq, wordings
from firsttrip.training.blending import Blend
from firsttrip.training.corpora import log, shippable
from firsttrip.training.corpora.dialogue import agent_replies
from firsttrip.training.learner import Learner, Objective
from firsttrip.training.network import Network
from firsttrip.training.transformer import Transformer
from firsttrip.training.wordings import MOST_SENTENCES, Item

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

_MOST_WORDINGS, _LONGEST_WORDING, _LONGEST_TEXT = 6, 44, 48
_FEWEST_REPLIES = 20


@dataclass(frozen=True)
class Seq2Seq:
    """`common_words` are known to be no names, so a sentence that starts with one can go into lower case."""

    encoder: Transformer
    decoder: Arrays
    words: list[str]
    common_words: list[str]

    @classmethod
    def new(cls, base: str, items: Sequence[Item]) -> "Seq2Seq":
        encoder = Transformer.pretrained(base, max_tokens=_LONGEST_TEXT)
        counts = Counter(token for item in items for wording in item.wordings for token in wording_tokens(wording))
        known = {token for phrase in phrases() for token in phrase.tokens} | {t for t in counts if counts[t] > 2}
        words = ["<padding>", START, END, UNKNOWN, *sorted(known)]
        inner = {word for item in items for text in item.sentences for word in re.findall(r"(?<= )[A-Za-z]+", text)}
        common = sorted(word for word in inner if word.islower() and word.title() not in inner - {"Your", "The", "A"})
        return cls(encoder, seq2seq.new_weights(encoder.config.hidden_size, len(words)), words, common)

    @classmethod
    def restore(cls, folder: Path) -> "Seq2Seq":
        decoder = onnx_files.read_weights(folder / "step.onnx") | onnx_files.read_weights(folder / "situation.onnx")
        return cls(Transformer.restore(folder), decoder, **json.loads((folder / "words.json").read_text()))

    def fit(self, items: Sequence[Item], schedule: loop.Schedule) -> "Seq2Seq":
        examples = self._examples(items)
        # The decoder starts from nothing, and needs far larger steps than the pretrained transformer.
        boosts, network = dict.fromkeys(self.decoder, 25.0), Network(self.encoder.config, self.encoder.weights)
        objective = Objective(partial(seq2seq.loss, network), frozen={self.encoder.word_table}, boosts=boosts)
        learner = Learner(objective, network.variables | self.decoder, examples)
        weights = loop.fit(learner, examples, schedule, paths.home() / "checkpoints")
        encoder = replace(self.encoder, weights={name: weights[name] for name in self.encoder.weights})
        return replace(self, encoder=encoder, decoder={name: weights[name] for name in self.decoder})

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        width, spec = self.encoder.config.hidden_size, tf.TensorSpec
        step = {"pooled": spec([None, width]), "social": spec([None, seq2seq.SOCIAL_FEATURES])}
        step |= {"state": spec([None, 2 * seq2seq.UNITS])} | dict.fromkeys(("tokens", "copied"), spec([None], tf.int32))
        situation = {"pooled": spec([None, None, width]), "real": spec([None, None])}
        variables = {name: tf.Variable(array) for name, array in self.decoder.items()}
        for function, inputs in ((seq2seq.step, step), (seq2seq.situation, situation)):
            converted = onnx_files.convert(partial(function, variables), variables, inputs)
            onnx.save(converted, folder / f"{function.__name__}.onnx")
        (folder / "words.json").write_text(json.dumps({"words": self.words, "common_words": self.common_words}) + "\n")

    def _examples(self, items: Sequence[Item]) -> Arrays:
        politeness, index = PolitenessModel.load(), {word: at for at, word in enumerate(self.words)}
        texts = np.zeros((len(items), 1 + MOST_SENTENCES, _LONGEST_TEXT), np.int32)
        tokens = np.zeros((len(items), _MOST_WORDINGS, _LONGEST_WORDING), np.int32)
        social = np.zeros((len(items), _MOST_WORDINGS, seq2seq.SOCIAL_FEATURES), np.float32)
        acts = np.full((len(items), MOST_SENTENCES), -1, np.int32)
        for row, item in enumerate(items):
            ids = self.encoder.examples([item.message, *item.sentences])["ids"]
            texts[row, : len(ids), : ids.shape[1]] = ids
            acts[row, : len(item.acts)] = [_number(ACTS, act) for act in item.acts]
            content = " ".join(item.sentences)
            for column, wording in enumerate(item.wordings):
                words = [START, *wording_tokens(wording), END][:_LONGEST_WORDING]
                tokens[row, column, : len(words)] = [index.get(word, index[UNKNOWN]) for word in words]
                text = item.text(wording)
                social[row, column] = politeness(text), cheer(text), politeness(content), cheer(content)
        return {
            "texts": texts,
            "wordings": tokens,
            "copied": np.cumsum(tokens == index[COPY], -1, dtype=np.int32),
            "social": social,
            "acts": acts,
            "mood": np.array([_number(MOODS, item.mood) for item in items], np.int32),
            "news": np.array([_number(NEWS, item.news) for item in items], np.int32),
        }


def train(corpora: Path, output: Path) -> None:
    """Start on real agents' replies, and blend towards the written items."""
    chance = random.Random(0)
    public: list[Item] = []
    for dialogues in shippable.read(corpora).values():
        items = {item.sentences: item for item in wordings.stripped(agent_replies(dialogues))}.values()
        social = [item for item in items if re.search("[a-z]", item.wordings[0])]
        public += chance.sample(social, min(len(social), 1500))
    own = wordings.for_training()
    console.print(f"Training on {len(public):,} public replies and {len(own):,} written items.")
    epochs = Blend(alpha=0.3, m=3, n=5).epochs(np.arange(len(public)), len(public) + np.arange(len(own)))
    Seq2Seq.new(ENCODER, own).fit(public + own, loop.Schedule(epochs, 1e-4, batch_size=16)).save(output)


def top_up(names: Sequence[str], output: Path) -> None:
    """Teach the shipped model new written items in minutes. Worded ones are replayed, to keep the decoder in step."""
    new = [item for name in names for item in wordings.for_training(name)]
    if not new:
        raise InputError(f"data/wordings/train has no items in {', '.join(names)}.")
    items = 2 * new + [item for item in wordings.for_training() if item.wordings]
    schedule = loop.Schedule([np.arange(len(items))], 6e-5, batch_size=24)
    Seq2Seq.restore(paths.MODELS / "generator").fit(items, schedule).save(output)


def tune(log_path: Path, output: Path, base: Path = paths.MODELS / "generator", epochs: int = 2) -> int:
    """Shift the choice of phrases towards a team's agents, and return how many of their replies were usable.

    Written items are replayed, since a log has no labels of mood and news.
    """
    theirs = list(wordings.stripped(agent_replies(log.read(log_path))))
    if len(theirs) < _FEWEST_REPLIES:
        raise InputError(f"{log_path} has {len(theirs)} usable replies by agents. Tuning needs {_FEWEST_REPLIES}.")
    own = wordings.for_training()
    items = theirs + random.Random(0).sample(own, min(len(own), len(theirs)))
    Seq2Seq.restore(base).fit(items, loop.Schedule([np.arange(len(items))] * epochs, 2e-5, batch_size=16)).save(output)
    return len(theirs)


def _number(labels: Sequence[str], label: str | None) -> int:
    return labels.index(label) if label else -1
