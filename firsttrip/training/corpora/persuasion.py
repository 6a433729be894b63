"""Persuasion for Good (Wang et al. 2019). The persuader counts as the agent."""

from itertools import groupby
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("persuasion_for_good", "https://gitlab.com/ucdavisnlp/persuasionforgood")


def read(corpora: Path) -> list[Dialogue]:
    dialogues = []
    for name, rows in groupby(SOURCE.rows(corpora, r"full_dialog\.csv"), lambda row: row["B2"]):
        turns = (
            Utterance("agent" if role == "0" else "user", " ".join(row["Unit"] for row in sentences))
            for role, sentences in groupby(rows, lambda row: row["B4"])
        )
        dialogues.append(Dialogue(name, tuple(turns)))
    return dialogues


def read_persuadees(corpora: Path) -> dict[str, tuple[bool, float]]:
    """By dialogue: whether the persuadee donated, and their age, or NaN."""
    rows = [row for row in SOURCE.rows(corpora, r"full_info\.csv") if row["B4"] == "1"]
    return {row["B2"]: (float(row["B6"]) > 0, float(row["age.x"] or "nan")) for row in rows}
