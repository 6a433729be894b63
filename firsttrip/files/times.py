"""Read columns of times, however they are spelt, without guessing between day and month."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timezone

import numpy as np
from dateutil import parser, tz

from firsttrip.files.tables import Columns

DAY = 86_400  # seconds
EMPTY = ("", "na", "n/a", "nan", "nat", "null", "none", "-", "#n/a", "\\n")

_DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d/.:-])(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?\d{2,4}(?!\d)")
_SHORT_YEAR = re.compile(r"(?<![\d/.:-])(\d\d)[/.-](\d\d?)[/.-](\d\d)(?!\d)")
_ADVICE = "Write dates as 2026-03-31."
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10}|1\d{12})(\.\d+)?")
_SPREADSHEET_DAYS_TO_1970 = 25569
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONES |= {"PST": -8, "PDT": -7}


def read_times(table: Columns, names: Sequence[str]) -> list[np.ndarray]:
    """Each column in seconds since 1970, with NaN for an empty cell. A time without a zone is taken as UTC."""
    _refuse_year_first(table, names)
    day_first, columns = _is_day_first(table, names), []
    for name in names:
        _refuse_half_converted(table, name)
        seconds = np.empty(len(table.by_name[name].values))
        for code, text in enumerate(table.by_name[name].values):
            try:
                seconds[code] = _seconds(text.strip(), day_first)
            except (ValueError, OverflowError) as error:
                problem = "lacks a year, month or day" if isinstance(error, _Partial) else "is not a date and time"
                raise table.first_row_with(name, code).error(
                    f"{name} {problem}: {text[:40]!r}. Write it as 2026-03-31 14:05."
                ) from error
        columns.append(seconds[np.asarray(table.by_name[name].codes)])
    return columns


class _Partial(ValueError):
    pass


def _refuse_half_converted(table: Columns, name: str) -> None:
    """A spreadsheet set to the other order swaps day and month where it can, and leaves the other dates as text."""
    texts = table.by_name[name].values
    as_text = {code: found for code, text in enumerate(texts) if (found := _DAY_OR_MONTH_FIRST.search(text))}
    if as_text and all(max(int(found[1]), int(found[2])) > 12 for found in as_text.values()):
        days = [int(found[1]) for text in texts if (found := re.match(r"\d{4}-\d\d-(\d\d)", text))]
        if days and max(days) <= 12:
            problem = "mixes two spellings, as when a spreadsheet has swapped day and month in some dates"
            raise table.first_row_with(name, min(as_text)).error(f"{name} {problem}. Export the log again.")


def _refuse_year_first(table: Columns, names: Sequence[str]) -> None:
    """Read with the day first, 26/03/04 and 26/03/05 would be a year apart."""
    texts = ((name, code, text) for name in names for code, text in enumerate(table.by_name[name].values))
    dates = [(name, code, found) for name, code, text in texts if (found := _SHORT_YEAR.search(text))]
    firsts, months, lasts = ({int(found[part]) for _, _, found in dates} for part in (1, 2, 3))
    if len(lasts) > len(firsts) and min(firsts) > 12 >= max(months):
        name, code, found = dates[0]
        raise table.first_row_with(name, code).error(f"cannot tell year from day in {found[0]!r}. {_ADVICE}")


def _is_day_first(table: Columns, names: Sequence[str]) -> bool:
    """One file spells all its dates one way, so any day past the 12th settles it."""
    day_first = month_first = False
    doubtful = None
    for name in names:
        for code, text in enumerate(table.by_name[name].values):
            if (found := _DAY_OR_MONTH_FIRST.search(text)) and int(found[1]) != int(found[2]):
                day_first |= int(found[1]) > 12
                month_first |= int(found[2]) > 12
                doubtful = doubtful or (name, code)
    if doubtful and day_first == month_first:
        row = table.first_row_with(*doubtful)
        raise row.error(f"cannot tell day from month in {row[doubtful[0]]!r}. {_ADVICE}")
    return day_first


def _seconds(text: str, day_first: bool) -> float:
    if text.lower() in EMPTY:
        return math.nan
    if found := _UNIX_TIME.fullmatch(text):
        return float(text) / (1000 if len(found[1]) == 13 else 1)
    if _SPREADSHEET_DAYS.fullmatch(text):
        return round((float(text.replace(",", ".")) - _SPREADSHEET_DAYS_TO_1970) * DAY)
    try:
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))  # a hundred times as fast as the parser
    except ValueError:
        time = _parse(text, day_first and bool(_DAY_OR_MONTH_FIRST.search(text)))
    return (time if time.tzinfo else time.replace(tzinfo=timezone.utc)).timestamp()


def _parse(text: str, day_first: bool) -> datetime:
    text = re.sub(r"\b(?:GMT|UTC) ?(?=[+-]\d)", "", text)  # the parser would turn this offset's sign round
    text = re.sub(r"(?<=[\d]) \([A-Za-z ]+\)$", "", text)

    def with_default(year: int, month: int) -> datetime:
        return parser.parse(text, default=datetime(year, month, month), dayfirst=day_first, tzinfos=_zone)

    # Two different defaults give two different results when the text lacks part of its date.
    time = with_default(2000, 1)
    if (time.year == 2000 or 1 in (time.month, time.day)) and time != with_default(2004, 3):
        raise _Partial
    return time


def _zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and name not in _ZONES:
        raise ValueError(name)
    return tz.tzoffset(name, _ZONES[name] * 3600) if name else None
