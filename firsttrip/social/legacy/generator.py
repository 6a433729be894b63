"""Frame a content's sentences with phrases, as near to the target levels as they come."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from firsttrip.inference.model import ServedModel, open_session, softmax
from firsttrip.social.legacy import content as contents
from firsttrip.social.legacy import decoding, guard
from firsttrip.social.legacy.phrases import ACTS, COPY, Phrase
from firsttrip.social.legacy.situation import MOODS, NEWS, Situation, Slot, slots
from firsttrip.social.politeness import PolitenessModel
from firsttrip.social.positivity import cheer
from firsttrip.social.situation import Placement
from firsttrip.social.words import looks_english

LONGEST_CONTENT = 1600  # characters, as in one SMS; a longer content goes out as approved
MOST_SENTENCES = 20

_CANDIDATES = 40
_REMEMBERED = 10_000  # texts
_HIGHEST = np.array([0.97, 0.5])  # the top of the politeness and cheer that the model was trained on
_JITTER = np.array([0.12, 0.08])
# What counts in ranking: the distance from each target, and then the lesser virtues.
_WEIGHTS = np.array([1.5, 2.2])
_FLUENCY, _BREVITY, _COURTESY = 0.004, 0.01, 0.6
_COURTEOUS = re.compile(r"(?:could|would) you|you could|may i|i may|thank you|thanks for|appreciate|sorry|apolog", re.I)


def is_in_first_format(folder: Path) -> bool:
    return (folder / "words.json").is_file() and not (folder / "decoder.onnx").is_file()


class PhraseGenerator:
    def __init__(self, folder: Path) -> None:
        self._read = lru_cache(4096)(ServedModel(folder).output)
        self._step, self._situation = open_session(folder / "step.onnx"), open_session(folder / "situation.onnx")
        words = json.loads((folder / "words.json").read_text())
        self._vocabulary = {word: at for at, word in enumerate(words["words"])}
        self._common_words = frozenset(words["common_words"])
        # An assistant has few contents, so the same candidates come up again and again.
        self._politeness, self._cheer = lru_cache(_REMEMBERED)(PolitenessModel.load()), lru_cache(_REMEMBERED)(cheer)
        self._remembered = lru_cache(1000)(self._generate)

    def texts(self, content: str, politeness: float, positivity: float, turn: Placement, seed: int) -> Iterator[str]:
        """Those that pass this format's guard, best first."""
        ranked = self._ranked(content, np.minimum([politeness, positivity], _HIGHEST), turn, seed)
        return (text for text in ranked if guard.fault(content, text) is None)

    def _ranked(self, content: str, target: np.ndarray, turn: Placement, seed: int) -> list[str]:
        if len(content) > LONGEST_CONTENT or not looks_english(content):
            return []
        sentences = contents.parse(content)
        if len(sentences) > MOST_SENTENCES:
            return []
        situation = self._situation_of(self._pooled(turn.message, sentences))
        places = tuple(slots(sentences, situation, turn, self._common_words))
        # Only a turn's first text takes up the driver's words. In the others they just decide which phrases fit, so
        # those are worded once for many drivers.
        return self._remembered(content, tuple(target), turn.message if turn.opens else "", places, seed)

    def _generate(
        self, content: str, levels: tuple[float, ...], message: str, places: tuple[Slot, ...], seed: int
    ) -> list[str]:
        sentences, target = contents.parse(content), np.array(levels)
        own = np.array([self._politeness(content), self._cheer(content)])
        random = np.random.default_rng([abs(seed), zlib.crc32(ascii((content, message)).encode())])
        costs = {}
        for wording in self._sample(self._pooled(message, sentences), places, target, own, random):
            text = contents.render(sentences, wording.phrases)
            if text not in costs and not _overdone(wording.phrases):
                costs[text] = self._cost(text, wording, target, own)
        return sorted(costs, key=costs.__getitem__)

    def _cost(self, text: str, wording: decoding.Wording, target: np.ndarray, own: np.ndarray) -> float:
        # The content's own scores are a floor: padding must not be chosen to water them down.
        missed = np.abs(np.maximum([self._politeness(text), self._cheer(text)], own) - np.maximum(target, own))
        added = [phrase for phrase in wording.phrases if phrase.lead]
        # The SVM barely notices "Could you please", and is content with a bare "Thanks.", so a high target asks
        # outright for a request or question that is reworded, and for thanks or an apology in full.
        courteous = [phrase for phrase in added if _COURTEOUS.search(phrase.text)]
        courtesy = _COURTESY * (target[0] - 0.6) * len({COPY in phrase.text for phrase in courteous})
        return float(missed @ _WEIGHTS + _BREVITY * len(added) - _FLUENCY * wording.log_probability - courtesy)

    def _sample(
        self,
        pooled: np.ndarray,
        places: Sequence[Slot],
        target: np.ndarray,
        own: np.ndarray,
        random: np.random.Generator,
    ) -> list[decoding.Wording]:
        levels = np.clip(np.maximum(target, [0, own[1]]) + random.normal(0, _JITTER, (_CANDIDATES, 2)), 0, 1)
        social = np.hstack([levels, np.tile(own, (_CANDIDATES, 1))]).astype(np.float32)
        state = np.zeros((_CANDIDATES, self._step.get_outputs()[1].shape[1]), np.float32)

        def step(rows: np.ndarray, tokens: np.ndarray, copied: np.ndarray) -> np.ndarray:
            inputs = {"social": social[rows], "state": state[rows], "tokens": tokens, "copied": copied}
            logits, state[rows] = self._step.run(None, {"pooled": pooled, **inputs})
            return logits

        return decoding.sample(step, places, self._vocabulary, np.linspace(0.7, 1.8, _CANDIDATES), random)

    def _pooled(self, message: str, sentences: list[contents.Sentence]) -> np.ndarray:
        return np.array([self._read(text[:1000]) for text in (message, *(s.text for s in sentences))])

    def _situation_of(self, pooled: np.ndarray) -> Situation:
        inputs = {"pooled": pooled[None], "real": np.ones((1, len(pooled)), np.float32)}
        acts, mood, news = (softmax(logits[0]).tolist() for logits in self._situation.run(None, inputs))
        return Situation(
            dict(zip(MOODS, mood, strict=True)),
            dict(zip(NEWS, news, strict=True)),
            [dict(zip(ACTS, odds, strict=True)) for odds in acts],
        )


def _overdone(wording: Sequence[Phrase]) -> bool:
    """A reply thanks, apologises or uses any other flourish once, and has at most three additions."""
    leads = [phrase.lead.lower() for phrase in wording if phrase.lead]
    kinds = ["thank|appreciate|grateful", "sorry|apolog|afraid|unfortunately|regret", "help", "news", "kind", "know"]
    kinds += ["great", "glad", "happy", "awesome", "excellent", "wonderful", "fantastic", "delighted", "please"]
    twice = any(sum(bool(re.search(kind, lead)) for lead in leads) > 1 for kind in kinds)
    framed = [phrase.place for phrase in wording if phrase.lead and COPY in phrase.text]
    return twice or len(leads) > 3 or len(framed) > len(set(framed))
