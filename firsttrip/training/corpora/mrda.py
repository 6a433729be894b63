"""MRDA meetings (Shriberg et al. 2004) with their dialogue acts. For studies only."""

from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("mrda", "https://github.com/NathanDuran/MRDA-Corpus")


def read(corpora: Path, split: str = "(train|val|test)") -> list[Dialogue]:
    return [
        Dialogue(name, tuple(_turn(line) for line in text.splitlines() if line))
        for name, text in SOURCE.texts(corpora, rf"{split}/\w+\.txt")
    ]


def _turn(line: str) -> Utterance:
    speaker, text, _, general, specific = line.split("|")
    return Utterance(speaker, text, "g" if specific == "g" else general)
