"""STAR (Mosig, Mehri and Kober 2020)."""

import json
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("star", "https://github.com/RasaHQ/STAR")

_SPEAKERS = {("User", "utter"): "user", ("Wizard", "utter"): "agent", ("Wizard", "pick_suggestion"): "agent"}


def read(corpora: Path) -> list[Dialogue]:
    return [
        Dialogue(
            name,
            tuple(
                Utterance(speaker, event["Text"])
                for event in json.loads(text)["Events"]
                if (speaker := _SPEAKERS.get((event.get("Agent"), event.get("Action"))))
            ),
        )
        for name, text in SOURCE.texts(corpora, r"dialogues/\d+\.json")
    ]
