"""Positivity: the positive share that VADER gives a raw text."""

import re
from functools import cache
from types import SimpleNamespace
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

_COURTESY = re.compile(r"\b(?:please|thanks?|kind(?:ly)?|appreciated?|grateful|welcome|respectfully)\b", re.IGNORECASE)
_WORDS_AROUND, _LONG_TEXT = 4, 400


class _Vader(SentimentIntensityAnalyzer):
    """The library goes through the whole text again for each word that has a valence."""

    def sentiment_valence(self, valence: float, text: Any, item: str, i: int, sentiments: list[float]) -> list[float]:
        first = max(i - _WORDS_AROUND, 0)
        near = text.words_and_emoticons[first : i + _WORDS_AROUND]
        window = SimpleNamespace(words_and_emoticons=near, is_cap_diff=text.is_cap_diff)
        return super().sentiment_valence(valence, window, item, i - first, sentiments)

    def _but_check(self, words: list[str], sentiments: list[float]) -> list[float]:
        lower = [word.lower() for word in words]
        if len(words) < _LONG_TEXT or "but" not in lower:
            return super()._but_check(words, sentiments)
        but = lower.index("but")
        return [valence * (0.5 if at < but else 1.5) for at, valence in enumerate(sentiments)]


@cache
def vader() -> SentimentIntensityAnalyzer:
    return _Vader()


def positivity(text: str) -> float:
    return vader().polarity_scores(text)["pos"]


def cheer(text: str) -> float:
    """Positivity with courtesy words masked. VADER counts "please" as positive, which would tie the two controls."""
    return positivity(_COURTESY.sub("xx", text))
