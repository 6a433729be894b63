"""Positivity: the positive share that VADER gives a raw text."""

import re
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

_COURTESY = re.compile(r"\b(?:please|thanks?|kind(?:ly)?|appreciated?|grateful|welcome|respectfully)\b", re.IGNORECASE)


@cache
def vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def positivity(text: str) -> float:
    return vader().polarity_scores(text)["pos"]


def cheer(text: str) -> float:
    """Positivity with courtesy words masked. VADER counts "please" as positive, which would tie the two controls."""
    return positivity(_COURTESY.sub("xx", text))
