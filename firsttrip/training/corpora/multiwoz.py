"""MultiWOZ 2.1 (Budzianowski et al. 2018)."""

import json
import re
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("multiwoz", "https://github.com/budzianowski/multiwoz")


def read(corpora: Path) -> list[Dialogue]:
    return [
        Dialogue(
            name, tuple(Utterance(("user", "agent")[at % 2], untokenise(turn["text"])) for at, turn in enumerate(log))
        )
        for _, text in SOURCE.texts(corpora, r"(MultiWOZ_2\.1/data|val|test)\.json")
        for name, log in ((name, dialogue["log"]) for name, dialogue in json.loads(text).items())
    ]


def untokenise(text: str) -> str:
    return re.sub(r" ([.,?!]|n't\b|'(?:s|m|re|ve|ll|d)\b)", r"\1", text.replace(" ’ ", "'")).strip()
