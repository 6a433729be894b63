"""Taskmaster-4 (Byrne and Ganesh 2024)."""

import json
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("taskmaster4", "https://github.com/google-research-datasets/Taskmaster")


def read(corpora: Path) -> list[Dialogue]:
    return [
        Dialogue(
            dialogue["conversation_id"],
            tuple(
                Utterance("user" if turn["speaker"] == "user" else "agent", turn["text"])
                for turn in dialogue["utterances"]
            ),
        )
        for name, text in SOURCE.texts(corpora, r"data_\d\d\.json")
        if "TM-3" not in name
        for dialogue in json.loads(text)
    ]
