"""Rerank the retrieved entries of a table with the reader, and say whether the best one answers the question."""

import math
from dataclasses import replace
from datetime import date

from firsttrip.understanding.context import Context
from firsttrip.understanding.faq_index import FaqIndex, Match
from firsttrip.understanding.reader import Reader

FITS, MAY_FIT = 0.7, 0.25

_UNLIKE = 0.15  # no entry that is less alike is worth reading
_OF_READING, _OF_LIKENESS, _BIAS = 0.69, 3.95, -1.07  # a logistic regression's, fitted on the dev help centres


def ranked(index: FaqIndex, reader: Reader, question: str, today: date) -> list[Match]:
    """The best first, each with the chance that it answers the question."""
    matches = index.retrieve(question)
    if matches[0].score < _UNLIKE:
        return [replace(match, score=0.0) for match in matches]
    readings = reader.weigh(question, Context(today), [match.wording for match in matches])
    scored = [replace(m, score=_chance(odds["yes"], m.score)) for m, odds in zip(matches, readings, strict=True)]
    return sorted(scored, key=lambda match: -match.score)


def _chance(reading: float, likeness: float) -> float:
    logit = math.log((reading + 1e-4) / (1 - reading + 1e-4))
    return 1 / (1 + math.exp(-(_OF_READING * logit + _OF_LIKENESS * likeness + _BIAS)))
