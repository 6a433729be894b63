"""SGDD-TST (Babakov et al. 2022): machine rewrites, with people's votes on whether the meaning was kept."""

from dataclasses import dataclass
from pathlib import Path

from firsttrip.training.corpora.source import Source

SOURCE = Source("sgdd_tst", "https://github.com/s-nlp/SGDD-TST")


@dataclass(frozen=True)
class Rewrite:
    """`verdict` is OK, some_details_lost or different."""

    original: str
    text: str
    verdict: str


def read(corpora: Path) -> list[Rewrite]:
    rows = SOURCE.rows(corpora, r"SGDD-TST\.csv")
    return [Rewrite(row["INPUT:text_first"], row["INPUT:text_second"], row["OUTPUT:result"]) for row in rows]
