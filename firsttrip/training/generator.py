"""Rebuild the serving generator, or tune it on a team's own replies."""

import random
import shutil
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.progress import console, track
from firsttrip.social.situation import FILE, SituationReader
from firsttrip.training import generator_data as data
from firsttrip.training import situation, wordings
from firsttrip.training.corpora import log
from firsttrip.training.corpora.dialogue import agent_replies
from firsttrip.training.loop import Schedule
from firsttrip.training.seq2seq import Example, Seq2Seq

BASE = "google/flan-t5-small"

_SHIPPED = paths.MODELS / "generator"
_PIECES = 8000
_FROM_SGD, _WITH_RARE_WORDS = 1500, 0.25
_FEWEST_REPLIES, _MOST_REPLIES, _MOST_REPLAYED = 20, 2000, 3000


def train(corpora: Path, output: Path, epochs: int = 3) -> None:
    """People's wordings are in the first epoch only."""
    items, chance = wordings.for_training(), random.Random(0)
    written = data.measured(list(data.from_written(items)))
    people = data.measured(list(data.from_sgd(corpora, _FROM_SGD)))
    console.print(f"Training on {len(written):,} written rewrites and {len(people):,} by people.")
    by_epoch = [data.with_rare_words(written, _WITH_RARE_WORDS, chance) for _ in range(epochs)]
    by_epoch[0] += people
    texts = [text for example in written + people for text in (example.prompt, example.target)]
    _fit(Seq2Seq.pretrained(BASE, texts, _PIECES), by_epoch, 7e-4).save(output)
    situation.fit(items, output)


def top_up(names: Sequence[str], output: Path) -> None:
    """Teach the shipped model new written items in minutes. Older rewrites are replayed, so that it keeps its range."""
    if not (new := [item for name in names for item in wordings.for_training(name)]):
        raise InputError(
            f"data/wordings/train has no items in {', '.join(names)}. "
            "Give --add the name of a file there, with its .jsonl ending."
        )
    if pairs := list(data.from_written(new)):
        examples = data.measured(pairs + _replayed(min(len(pairs), _MOST_REPLAYED)))
        _fit(
            Seq2Seq.restore(_SHIPPED), [data.with_rare_words(examples, _WITH_RARE_WORDS, random.Random(0))], 4e-4
        ).save(output)
    elif output.resolve() != _SHIPPED:
        shutil.copytree(_SHIPPED, output, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.md"))
    situation.fit(wordings.for_training(), output)


def tune(log_path: Path, output: Path, epochs: int = 3) -> int:
    """Shift the wording towards a team's agents, and return how many of their replies were usable."""
    exchanges = list(agent_replies(log.read(log_path)))
    random.Random(0).shuffle(exchanges)
    theirs = list(islice(data.from_log(track(exchanges, "Reading"), SituationReader(_SHIPPED)), _MOST_REPLIES))
    if len(theirs) < _FEWEST_REPLIES:
        raise InputError(
            f"{log_path} has {len(theirs)} usable replies by agents. Tuning needs {_FEWEST_REPLIES}. Give a longer log."
        )
    examples = data.measured(theirs + _replayed(len(theirs)))
    _fit(Seq2Seq.restore(_SHIPPED), [examples] * epochs, 3e-4, batch_size=16).save(output)
    if output.resolve() != _SHIPPED:
        shutil.copyfile(_SHIPPED / FILE, output / FILE)
    return len(theirs)


def _replayed(most: int) -> list[data.Pair]:
    items, chance = [item for item in wordings.for_training() if item.rewrites], random.Random(0)
    pairs = list(data.from_written(chance.sample(items, min(most, len(items)))))
    return chance.sample(pairs, min(most, len(pairs)))


def _fit(model: Seq2Seq, by_epoch: list[list[Example]], rate: float, batch_size: int = 32) -> Seq2Seq:
    examples = [example for epoch in by_epoch for example in epoch]
    rows = np.split(np.arange(len(examples)), np.cumsum([len(epoch) for epoch in by_epoch])[:-1])
    return model.fit(examples, Schedule(rows, rate, batch_size))
