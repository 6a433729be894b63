"""Friends-QIA (Damgaard et al. 2021). For studies only."""

from pathlib import Path

from firsttrip.training.corpora.source import Source
from firsttrip.training.pairs import Pair

SOURCE = Source("friends_qia", "https://github.com/friendsQIA/Friends_QIA")

_LABELS = {"1": "yes", "3": "yes", "2": "no", "4": "middle"}


def read(corpora: Path, split: str) -> list[Pair]:
    """`split` is train, tune or dev."""
    rows = SOURCE.rows(corpora, rf"qa_data_{split}\.csv", "\t")
    return [
        Pair(row["Q_modified"], row["A_modified"], _LABELS[row["Goldstandard"]])
        for row in rows
        if row["Goldstandard"] in _LABELS
    ]
