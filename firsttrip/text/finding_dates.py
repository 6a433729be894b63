"""Find the dates in a text, with every day that each can mean."""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from firsttrip.text import dates

_MONTHS = [name.lower() for name in calendar.month_abbr[1:]]
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = (
    r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?![\d:])",
    r"(?P<year>(?:19|20)\d\d|['’]\d\d|(?:next|this|last) (?:year|yr))",
)
_WHICH = r"(?:(?P<which>next|this|last) )?"
_FORMS = [
    re.compile(rf"(?<![\w/.-])(?:{form})(?![\w/]|[.-]\d)")
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"(?:the )?{_DAY} ?(?:of )?{_MONTH}(?:,? ?(?:of )?{_YEAR}|,? (?P<short>\d\d))?",
        rf"{_WHICH}{_MONTH} ?(?:the )?{_DAY}(?:,? (?:of )?{_YEAR}|,? (?P<short>\d\d))?",
        rf"{_WHICH}{_MONTH},? (?:of )?{_YEAR}",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4}|3[2-9]|[4-9]\d)",
        r"(?P<first>\d\d?)/(?P<second>\d\d?)",
        rf"{_WHICH}{_MONTH}",
    )
]
_COUNT = r"(?:\d+|an?|couple|few)(?: more)? (?:day|week|wk|month|year|yr)s?"
_RELATIVE = re.compile(
    rf"\b(?:(?:in|another) (?P<ahead>{_COUNT})|(?P<after>{_COUNT}) from (?:now|today)|(?P<ago>{_COUNT}) ago"
    r"|end of (?:the |(?P<which>this|next) )?(?P<period>month|year)|(?:the )?(?P<day>[0-3]?\d)(?:st|nd|rd|th)"
    r"|(?P<named>(?:day after )?(?:tomm?orr?ow|tmrw|tmr)|today|tonight|yesterday"
    r"|(?:(?:next|this|last) )?(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|satur|sun(?=day))(?:day)?))\b"
)
_BEFORE_A_DATE = re.compile(rf",? (?:{_MONTH} ?\d|\d\d?/\d|(?:the )?\d\d?(?:st|nd|rd|th))")  # "monday, march 1"
_BEFORE_MAY = re.compile(r"(?:^|\b(?:in|of|till?|until|thru|through|by|next|this|last|since|expires?|its))\W*$")
_ORDINALS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
_ORDINALS += [f"{stem}teenth" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")]
_DAY_OF = {word: at for at, word in enumerate(_ORDINALS, 1)} | {"twentieth": 20, "thirtieth": 30}
_ORDINAL = re.compile(rf"\b(?:(twenty|thirty)[ -]?)?({'|'.join(_DAY_OF)})\b")


@dataclass(frozen=True)
class Found:
    """Two `readings` are day and month either way round. With none, it names no one day."""

    words: str
    readings: list[date]
    has_year: bool = False


def find(text: str, today: date, forward: bool, ends: bool) -> list[Found]:
    """`forward` puts a date without a year in the future. With `ends`, a month alone means its last day."""
    text = rest = dates.as_digits(_ORDINAL.sub(_as_ordinal, text.lower()))
    found: dict[int, Found] = {}
    for form in (*_FORMS, _RELATIVE):
        for match in form.finditer(rest):
            parts = {name: part for name, part in match.groupdict().items() if part}
            is_bare_may = parts == {"month": "may"} and not _BEFORE_MAY.search(text[: match.start()])
            if is_bare_may or ("named" in parts and _BEFORE_A_DATE.match(text, match.end())):
                continue
            means_end = ends or text[: match.start()].endswith("end of ")
            readings = (
                _relative(parts, today, forward) if form is _RELATIVE else _absolute(parts, today, forward, means_end)
            )
            found[match.start()] = Found(match[0], readings, "year" in parts or "short" in parts)
            rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    return [found[start] for start in sorted(found)]


def narrowed(found: Found, offered: Sequence[date]) -> list[date]:
    """What a date means in answer to "which of these?". One that fits none of them must bring its own year."""
    months = {_MONTHS.index(month[:3]) + 1 for month in re.findall(rf"\b{_MONTH}", found.words)}
    numbers = {int(number) for number in re.findall(r"\d+", found.words)}
    is_spelt_out = bool(months) or bool(re.fullmatch(rf"(?:the )?{_DAY}", found.words))
    is_spelt_out = is_spelt_out and not re.search(r"next|this|last", found.words)
    fitting = [day for day in offered if months <= {day.month} and numbers <= {day.day, day.year, day.year % 100}]
    return fitting if fitting and is_spelt_out else found.readings if found.has_year else []


def _as_ordinal(match: re.Match[str]) -> str:
    """Only beside a month or after "the", since "first" and "a second" are seldom days."""
    around = match.string[max(match.start() - 12, 0) : match.start()], match.string[match.end() :]
    if not (re.search(rf"(?:{_MONTH}|\bthe) $", around[0]) or re.match(rf" of {_MONTH}\b", around[1])):
        return match[0]
    return f"{_DAY_OF[match[2]] + {'twenty': 20, 'thirty': 30}.get(match[1], 0)}th"


def _absolute(parts: dict[str, str], today: date, forward: bool, ends: bool) -> list[date]:
    year = _year(parts.get("year") or parts.get("short"), today, forward)
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        days = [
            _day(year, month, day, today, forward) for month, day in dict.fromkeys([(first, second), (second, first)])
        ]
        if ends and not year and 0 <= second - today.year % 100 < 10:  # as on a card, 03/28 may be a month and a year
            days.append(_day(2000 + second, first, None, today, forward))
        return [day for day in days if day]
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
    if "day" not in parts and not ends:
        return []
    if not year and parts.get("which") == "next" and month == today.month:
        year = today.year + 1
    day = _day(
        year, month, int(parts["day"]) if "day" in parts else None, today, forward and parts.get("which") != "last"
    )
    return [day] if day else []


def _year(words: str | None, today: date, forward: bool) -> int | None:
    if not words or not (digits := re.sub(r"\D", "", words)):
        return today.year + {"next": 1, "this": 0, "last": -1}[words.split()[0]] if words else None
    if len(digits) == 4:
        return int(digits)
    return int(digits) + (2000 if int(digits) <= today.year % 100 + (30 if forward else 0) else 1900)


def _day(year: int | None, month: int, day: int | None, today: date, forward: bool) -> date | None:
    """Without a day, the month's last."""
    for each in [year] if year else [today.year, today.year + (1 if forward else -1)]:
        with suppress(ValueError):
            found = date(each, month, calendar.monthrange(each, month)[1] if day is None else day)
            if year or (found >= today if forward else found <= today):
                return found
    return None


def _relative(parts: dict[str, str], today: date, forward: bool) -> list[date]:
    if span := parts.get("ahead") or parts.get("after") or parts.get("ago"):
        count, unit = span.split()[0], {"d": "days", "w": "weeks", "m": "months", "y": "years"}[span.split()[-1][0]]
        if count in ("couple", "few") or len(count) > 2:
            return []
        length = relativedelta(**{unit: int(count) if count.isdigit() else 1})  # type: ignore[arg-type]
        return [today - length if "ago" in parts else today + length]
    if period := parts.get("period"):
        start = today + relativedelta(**{f"{period}s": int(parts.get("which") == "next")})  # type: ignore[arg-type]
        return [start + relativedelta(month=12 if period == "year" else None, day=31)]
    if "day" in parts:
        months = (today + relativedelta(months=ahead if forward else -ahead) for ahead in range(3))
        days = (_day(each.year, each.month, int(parts["day"]), today, forward) for each in months)
        return [day for day in days if day and (day >= today if forward else day <= today)][:1]
    if (named := parts["named"]) == "yesterday":
        return [today - relativedelta(days=1)]
    coming = dates.coming_day(named, today)
    is_past = named.startswith("last") or (not forward and not re.search("to[dnm]|tmr|next", named))
    return [coming - relativedelta(weeks=1) if is_past else coming] if coming else []
