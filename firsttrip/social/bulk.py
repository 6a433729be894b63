"""Score many texts, over this machine's cores or on a Dask cluster."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context

import numpy as np

from firsttrip.errors import InputError
from firsttrip.files.progress import track
from firsttrip.social.scores import SocialScorer

_CHUNK = 2000
_WORTH_STARTING_PROCESSES = 10_000


def score_texts(texts: Sequence[str], workers: int | None = None, scheduler: str | None = None) -> np.ndarray:
    """A row of politeness and positivity to each text. `scheduler` is a Dask scheduler's address."""
    chunks = [texts[first : first + _CHUNK] for first in range(0, len(texts), _CHUNK)]
    workers = workers or ((os.cpu_count() or 1) if len(texts) >= _WORTH_STARTING_PROCESSES else 1)
    with _scored(chunks, workers, scheduler) as scored:
        return np.concatenate([np.empty((0, 2)), *track(scored, "Scoring", total=len(chunks))])


@contextmanager
def _scored(chunks: list[Sequence[str]], workers: int, scheduler: str | None) -> Iterator[Iterable[np.ndarray]]:
    if scheduler:
        from distributed import Client

        try:
            client = Client(scheduler, timeout=10)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {scheduler}. "
                "Start it, correct --dask, or leave that out to score on this machine."
            ) from error
        with client:
            yield (future.result() for future in client.map(_score, [tuple(chunk) for chunk in chunks], pure=False))
    elif workers == 1:
        yield map(_score, chunks)
    else:
        # Not forked: a copy of a large log in each worker would multiply its memory.
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            yield pool.map(_score, chunks)


def _score(texts: Sequence[str]) -> np.ndarray:
    return np.array([(scores.politeness, scores.positivity) for scores in map(_scorer().score, texts)])


@cache
def _scorer() -> SocialScorer:
    return SocialScorer(svm=True)
