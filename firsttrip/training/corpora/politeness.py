"""The Stanford Politeness Corpus (Danescu-Niculescu-Mizil et al. 2013)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firsttrip.training.corpora.source import Source

SOURCE = Source("stanford_politeness", "https://www.cs.cornell.edu/~cristian/Politeness.html")
DOMAINS = ("wikipedia", "stack-exchange")


@dataclass(frozen=True)
class Request:
    """`polite` is true in its domain's top quartile, false in the bottom one, and None between them."""

    domain: str
    text: str
    score: float
    polite: bool | None


def read(corpora: Path) -> list[Request]:
    """Each text once, so that none can stand on both sides of a split."""
    requests: dict[str, Request] = {}
    for domain in DOMAINS:
        rows = SOURCE.rows(corpora, rf"{domain}\.annotated\.csv")
        scores = [float(row["Normalized Score"]) for row in rows]
        low, high = np.quantile(scores, [0.25, 0.75])
        for row, score in zip(rows, scores, strict=True):
            polite = True if score >= high else False if score <= low else None
            requests.setdefault(row["Request"].strip().lower(), Request(domain, row["Request"].strip(), score, polite))
    return list(requests.values())
