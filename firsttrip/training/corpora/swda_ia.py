"""SWDA-IA (Sanagavarapu et al. 2022). For studies only."""

from pathlib import Path

from firsttrip.training.corpora.source import Source
from firsttrip.training.pairs import Pair

SOURCE = Source("swda_ia", "https://github.com/krishna-chaitanya-sanagavarapu/SwDA-IA")

_LABELS = {"yes": "yes", "pyes": "yes", "no": "no", "pno": "no", "middle": "middle"}


def read(corpora: Path, split: str, column: str = "t2_label") -> list[Pair]:
    """`split` is train or dev. `t2_label` was judged with later turns in view, and `t1_label` seemingly without."""
    rows = SOURCE.rows(corpora, rf"swda_ia_{split}_dataset\.csv")
    return [Pair(row["bold_questions"], row["answer"], _LABELS[row[column]]) for row in rows]
