"""Switchboard (Stolcke et al. 2000) with its dialogue acts. For studies only."""

from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("swda", "https://github.com/NathanDuran/Switchboard-Corpus")


def read(corpora: Path, split: str = "(train|val|test)") -> list[Dialogue]:
    return [
        Dialogue(name, tuple(_turn(line) for line in text.splitlines() if line))
        for name, text in SOURCE.texts(corpora, rf"{split}/\w+\.txt")
    ]


def _turn(line: str) -> Utterance:
    speaker, text, act = line.split("|")
    return Utterance(speaker, text, act)
