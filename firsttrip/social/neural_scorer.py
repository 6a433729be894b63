"""One small transformer that rates a text's politeness, and says whether one text follows from another."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from firsttrip import paths
from firsttrip.inference.model import ServedModel
from firsttrip.social.masking import with_stand_ins

LABELS = ("impolite", "polite", "does not follow", "follows")

_WORDS_AT_ONCE, _MOST_PASSAGES = 50, 8
_REMEMBERED = 10_000  # an assistant has few wordings, so the same texts come up again and again


def as_read(text: str) -> str:
    return with_stand_ins(text).lower().replace("’", "'").encode(errors="replace").decode()


class NeuralScorer:
    def __init__(self, folder: Path) -> None:
        model = ServedModel(folder, LABELS)
        self._logits, self._tokenizer = lru_cache(_REMEMBERED)(model.output), model.tokenizer

    def knows(self, word: str) -> bool:
        return self._tokenizer.token_to_id(f"▁{word}") is not None

    def politeness(self, text: str) -> float:
        """A long text has the mean of a few passages, evenly spread."""
        words = as_read(text).split() or [""]
        starts = range(0, len(words), _WORDS_AT_ONCE)
        chosen = starts[:: -(-len(starts) // _MOST_PASSAGES)]
        passages = [words[start : start + _WORDS_AT_ONCE] for start in chosen]
        scores = [_second_of(self._logits(" ".join(passage))[:2]) for passage in passages]
        return float(np.average(scores, weights=[len(passage) for passage in passages]))

    def follows(self, premise: str, claim: str) -> float:
        """The probability that `premise` says all that `claim` does, courtesy and cheer aside."""
        return _second_of(self._logits((as_read(premise), as_read(claim)))[2:])


@cache
def shipped_scorer() -> NeuralScorer:
    return NeuralScorer(paths.MODELS / "scorer")


def _second_of(logits: np.ndarray) -> float:
    return float(1 / (1 + np.exp(logits[0] - logits[1])))
