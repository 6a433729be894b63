"""A mark in a test that may be a pass or a fail, since the assistant does not know what mark is needed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from firsttrip.text.dates import as_digits
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import StepAnswer
from firsttrip.understanding.reader import Reader
from firsttrip.understanding.steps import SURE

_MARK = re.compile(
    r"\b(?:an? )?(?<![/.:$-])(?P<got>\d{1,3}(?:\.\d)?)"
    r"(?: ?(?:out ?of|outta|of|/) ?(?P<of>[1-9]\d{0,2})(?![/\d])| ?(?:%|percent\b|pct\b)|\b(?![/:-]|\.\d))",
    re.IGNORECASE,
)
_IS_GRADED = re.compile(r"\b(?:test|quiz|exam|assessment)", re.IGNORECASE)
_FAILS_ANYWHERE, _PASSES_ANYWHERE = 0.5, 0.9


def doubted(answers: Sequence[StepAnswer], text: str, context: Context, reader: Reader) -> list[StepAnswer]:
    """An answer about a test stays sure only if the message gives it without the mark as well."""
    graded = {step.id for step in context.steps if _IS_GRADED.search(f"{step.name} {step.question}")}
    at_stake = [each for each in answers if each.sure and each.step in graded and each.value != "unclear"]
    if not at_stake:
        return list(answers)
    digits = as_digits(text)
    if (unmarked := without_close_marks(digits)) == digits:
        return list(answers)
    odds = reader.read(unmarked, context).steps
    return [replace(each, sure=odds[each.step][each.value] >= SURE) if each in at_stake else each for each in answers]


def without_close_marks(text: str) -> str:
    def hidden(mark: re.Match[str]) -> str:
        is_close = _FAILS_ANYWHERE < float(mark["got"]) / int(mark["of"] or 100) < _PASSES_ANYWHERE
        return "an unknown score" if is_close else mark[0]

    return _MARK.sub(hidden, text)
