"""Schema-Guided Dialogue (Rastogi et al. 2020)."""

import json
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("sgd", "https://github.com/google-research-datasets/dstc8-schema-guided-dialogue")

_SPEAKERS = {"USER": "user", "SYSTEM": "agent"}


def read(corpora: Path) -> list[Dialogue]:
    return [
        Dialogue(
            f"{name}/{dialogue['dialogue_id']}",
            tuple(Utterance(_SPEAKERS[turn["speaker"]], turn["utterance"]) for turn in dialogue["turns"]),
        )
        for name, text in SOURCE.texts(corpora, r"(train|dev|test)/dialogues_\d+\.json")
        if "sgd_x" not in name
        for dialogue in json.loads(text)
    ]
