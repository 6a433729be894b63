"""The least age or length of time that a step's question asks for."""

import re
from datetime import date

from firsttrip.text import dates

_AGE = re.compile(
    r"(\d\d) ?(?:(?:years?|yrs?) (?:old|of age)|(?:or|and) (?:older|over|above|up)|\+)"
    r"|(?:turned|aged?(?: of)?|are you (?:at least|over)) (\d\d)\b(?! ?(?:lb|pound|kg|inch|cm|feet|mile))"
)


def least_age(question: str) -> int | None:
    found = _AGE.search(text := dates.as_digits(question))
    is_about_them = text.startswith(("are you", "have you turned", "will you be")) and not re.search(
        "under|younger", text
    )
    return int(found[1] or found[2]) if found and is_about_them else None


def least_days(question: str, today: date) -> float | None:
    """Only for "at least a year" and its like, since "in the last 3 years" is no threshold."""
    lengths = dates.spans(question, today)
    is_floor = re.search(r"at least|or more|or longer|more than|\bover\b", question.lower())
    return lengths[0] if is_floor and len(lengths) == 1 and not least_age(question) else None
