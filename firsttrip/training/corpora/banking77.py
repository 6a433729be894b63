"""BANKING77 (Casanueva et al. 2020): customers' questions in 77 intents. Nothing is trained on it."""

from collections import defaultdict
from pathlib import Path

from firsttrip.training.corpora.source import Source

SOURCE = Source("banking77", "https://github.com/PolyAI-LDN/task-specific-datasets")


def examples(corpora: Path) -> dict[str, list[str]]:
    by_intent = defaultdict(list)
    for row in SOURCE.rows(corpora, r"train\.csv"):
        by_intent[row["category"]].append(row["text"])
    return by_intent


def test(corpora: Path) -> list[tuple[str, str]]:
    return [(row["text"], row["category"]) for row in SOURCE.rows(corpora, r"test\.csv")]
