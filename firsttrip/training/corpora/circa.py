"""Circa (Louis, Roth and Radlinski 2020): indirect answers written by crowd workers."""

import random
from dataclasses import dataclass
from pathlib import Path

from firsttrip.training.corpora.source import Source
from firsttrip.training.pairs import Pair

SOURCE = Source("circa", "https://github.com/google-research-datasets/circa")

_LABELS = {
    "Yes": "yes",
    "Yes, subject to some conditions": "yes",
    "No": "no",
    "In the middle, neither yes nor no": "middle",
}


@dataclass(frozen=True)
class Splits:
    """`test` is a random sample, so its questions also stand in `train`. Those of `new_questions` do not."""

    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]
    new_questions: list[Pair]


def read(corpora: Path) -> Splits:
    """A twentieth of the questions are set apart, and the other pairs are split 80/5/15."""
    rows = SOURCE.rows(corpora, r"circa-data\.tsv", "\t", quoted=False)
    pairs = [
        Pair(row["question-X"], row["answer-Y"], _LABELS[row["goldstandard2"]])
        for row in rows
        if row["goldstandard2"] in _LABELS
    ]
    chance = random.Random(0)
    questions = sorted({pair.question.lower() for pair in pairs})
    apart = set(chance.sample(questions, len(questions) // 20))
    rest = [pair for pair in pairs if pair.question.lower() not in apart]
    chance.shuffle(rest)
    dev, test = int(0.8 * len(rest)), int(0.85 * len(rest))
    return Splits(rest[:dev], rest[dev:test], rest[test:], [pair for pair in pairs if pair.question.lower() in apart])
