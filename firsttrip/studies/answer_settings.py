"""The sizes at which the study of answers can be run."""

from dataclasses import dataclass, replace
from typing import Literal

Rows = Literal["headline", "both-gold", "all"]


@dataclass(frozen=True)
class Settings:
    """With `early_stopping`, `epochs` is a maximum, and the epoch with the least selection loss is kept.

    The defaults are cut down to what two cores train in under an hour. `layers` keeps the encoder's first so many,
    and `most_pairs` caps each held-out set. Distant pairs come from three domains, each capped by `most_pairs` too,
    or with `every_corpus` from all that there are, `distant_pairs` in all.
    """

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    circa_pairs: int | None = 2000
    epochs: int = 2
    rate: float = 2e-4
    batch_size: int = 32
    blended_batch_size: int = 32
    alphas: tuple[float, ...] = (0.2, 0.5, 0.8)
    m: int = 2
    n: int = 1
    sizes: tuple[int, ...] = (400, 800)
    early_stopping: bool = False
    layers: int | None = 3
    most_pairs: int | None = 600
    max_tokens: int = 40
    every_corpus: bool = False
    distant_pairs: int | None = None
    seeds: int = 1
    rows: Rows = "all"
    bfloat16: bool = False
    dropout: bool = True


FULL = Settings(
    encoder="cross-encoder/nli-deberta-v3-xsmall",
    circa_pairs=5000,
    rate=1e-4,
    batch_size=64,
    blended_batch_size=64,
    n=0,
    sizes=(2000, 5000),
    layers=None,
    most_pairs=None,
    max_tokens=48,
    every_corpus=True,
    distant_pairs=10_000,
    seeds=3,
    rows="headline",
    dropout=False,  # two epochs are too few to need it, and on a CPU it takes a fifth of the time
)
PAPER = replace(
    FULL,
    encoder="FacebookAI/roberta-base",
    circa_pairs=None,
    epochs=30,
    early_stopping=True,
    dropout=True,
    rate=2e-5,
    batch_size=32,
    blended_batch_size=16,
    m=15,
    n=5,
    max_tokens=96,
    seeds=1,
    rows="all",
)
