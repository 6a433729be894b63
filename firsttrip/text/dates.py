"""Ages, spans of time and days, worked out exactly from the words for them."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: at for at, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_NUMBERS |= {
    word: 10 * at for at, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty"], 2)
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_IN = {"day": 1, "week": 7, "wk": 7, "month": 30.44, "mo": 30.44, "year": 365.25, "yr": 365.25}
_SPAN = re.compile(rf"\b(\d+(?:\.\d+)?|an?|couple|few) ?(?:of )?({'|'.join(_DAYS_IN)})s?\b(?! old)")
_VAGUE = {"a": 1, "an": 1, "couple": 2, "few": 3}

# A year alone is a date only after a word that makes it one: "a 2012 prius" has none.
DATE_WITH_YEAR = re.compile(
    rf"\b(?:\d{{1,2}}[/-]\d{{1,2}}[/-](?:{_YEAR}|\d\d)|\d{{1,2}}/{_YEAR}|{_YEAR}-\d\d-\d\d"
    rf"|(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?,?(?: of)? {_YEAR}"
    rf"|(?:(?<=\bin )|(?<=since )|(?<=born )|(?<=from )){_YEAR})\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Years:
    """An age. A year of birth alone leaves two."""

    least: int
    most: int


def as_digits(text: str) -> str:
    """In lower case, with "twenty one" as 21."""
    digits = re.sub(r"[a-z]+", lambda word: str(_NUMBERS.get(word[0], word[0])), text.lower())
    return re.sub(r"\b([2-8])0[ -]([1-9])\b", r"\1\2", digits)


def days_meant(text: str, today: date) -> tuple[date, date] | None:
    """The first and last day that a date with a year can be. A short year is never in the future."""
    try:
        first, last = (parser.parse(text, default=datetime(1, *day), fuzzy=True).date() for day in ((1, 1), (12, 31)))
    except (ValueError, OverflowError):
        return None
    if first > today and not re.search(_YEAR, text):
        first, last = first - relativedelta(years=100), last - relativedelta(years=100)
    return (first, last) if first.year > 1900 else None


def from_today(text: str, today: date) -> str:
    """A date as a span, since a model has no clock."""
    if not (days := days_meant(text, today)):
        return ""
    middle = days[0] + (days[1] - days[0]) / 2
    months = round(abs((today - middle).days) / _DAYS_IN["month"])
    span = f"{months // 12} years" if months >= 24 else f"{max(months, 1)} months"
    return f"{span} ago" if days[0] <= today else f"in {span}"


def age(text: str, today: date) -> Years | None:
    """From an age, a year of birth or a birthday."""
    text = as_digits(text).strip()
    if short_year := re.fullmatch(r"['’](\d\d)|(0\d|[89]\d)", text):
        year = int(short_year[1] or short_year[2])
        text = str(year + (2000 if year <= today.year % 100 else 1900))
    if len(numbers := re.findall(r"\d+", text)) == 1 and len(numbers[0]) <= 2 and not re.search(_MONTH, text):
        return Years(int(numbers[0]), int(numbers[0]))
    born = days_meant(text, today)
    return Years(relativedelta(today, born[1]).years, relativedelta(today, born[0]).years) if born else None


def spans(text: str, today: date) -> list[float]:
    """In days: each length of time, and the time since each date."""
    since = [from_today(found[0], today) for found in DATE_WITH_YEAR.finditer(text)]
    found = _SPAN.findall(as_digits(" ".join([text, *since])))
    return [float(_VAGUE.get(count, count)) * _DAYS_IN[unit] for count, unit in found]


def coming_day(text: str, today: date) -> date | None:
    """The day that a promise names, or the last of the days that it may mean."""
    text = as_digits(text)
    if weekday := re.search(rf"\b({'|'.join(_WEEKDAYS)})(?:s|r|rs|sday|nesday|rsday|urday|day)?\b", text):
        day = today + timedelta((_WEEKDAYS.index(weekday[1]) - today.weekday() - 1) % 7 + 1)
        in_this_week = day.isocalendar()[:2] == today.isocalendar()[:2]
        return day + timedelta(7) if "next" in text and in_this_week else day
    if "after tom" in text:
        return today + timedelta(2)
    if re.search(r"\b(?:to?m+o?r+o?w?|2mor\w*|tmw|tomor\w*)\b", text):
        return today + timedelta(1)
    if "weekend" in text:
        return today + timedelta(6 - today.weekday() + (7 if "next" in text else 0))
    if lengths := spans(text.replace("next", "1").replace("this", "1"), today) if not re.search(_YEAR, text) else []:
        return today + timedelta(round(min(lengths[0], 365)))
    if re.search(rf"\b{_MONTH}\b|\d(?:st|nd|rd|th)\b|\d/\d", text):
        return _next_date(text, today)
    return today if re.search(r"today|toni|this |later|after|lunch|hour|minute|\d ?[ap]m", text) else None


def _next_date(text: str, today: date) -> date | None:
    try:
        day = parser.parse(text, default=datetime(today.year, today.month, 1), fuzzy=True).date()
    except (ValueError, OverflowError):
        return None
    names_month = re.search(rf"\b{_MONTH}\b|\d/\d", text)
    return day if day >= today else max(day + relativedelta(months=12 if names_month else 1), today)
