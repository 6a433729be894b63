"""Labelled questions and answers, and the ones written for this project."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from firsttrip import paths
from firsttrip.files.tables import read_table
from firsttrip.text.plain import plain_pair
from firsttrip.yesno.interpreter import LABELS


@dataclass(frozen=True)
class Pair:
    question: str
    answer: str
    label: str
    kind: str = ""

    @property
    def plain(self) -> tuple[str, str]:
        return plain_pair(self.question, self.answer)


def read_pairs(path: Path) -> list[Pair]:
    rows = read_table(path, ["question", "answer", "label"], ["kind"])
    return [Pair(row["question"], row["answer"], row.choice("label", LABELS), row["kind"]) for row in rows]


def held_out(split: str) -> list[Pair]:
    """The project's dev or test pairs."""
    return read_pairs(paths.DATA / "answers" / f"{split}.tsv")


def written_for_training(only: Collection[str] = ()) -> list[Pair]:
    """The project's training pairs, less any that a held-out set happens to hold too."""
    taken = {pair.plain for split in ("dev", "test", "stories_dev", "stories_test") for pair in held_out(split)}
    files = sorted((paths.DATA / "answers" / "train").glob("*.tsv"))
    files = [file for file in files if file.stem in only or not only]
    return [pair for file in files for pair in read_pairs(file) if pair.plain not in taken]
