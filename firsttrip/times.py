"""Read a column of times, however they are spelt, without guessing between day and month."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone

from dateutil import parser, tz

from firsttrip.errors import InputError
from firsttrip.tables import Row

_DAY_OR_MONTH_FIRST = re.compile(r"\s*(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")
_UNIX_SECONDS = re.compile(r"\d{9,10}(\.\d+)?")
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONES |= {"PST": -8, "PDT": -7}


def read_times(rows: Sequence[Row], column: str) -> list[datetime]:
    """Times in UTC, which is also what a time without a zone is taken to be."""
    day_first = _is_day_first(rows, column)
    return [_read_time(row, column, day_first) for row in rows]


def _is_day_first(rows: Sequence[Row], column: str) -> bool:
    numbers = [(row, int(m[1]), int(m[2])) for row in rows if (m := _DAY_OR_MONTH_FIRST.match(row[column]))]
    day_first = any(first > 12 for _, first, _ in numbers)
    month_first = any(second > 12 for _, _, second in numbers)
    if day_first == month_first and (doubtful := [row for row, first, second in numbers if first != second]):
        raise doubtful[0].error(f"cannot tell day from month in {doubtful[0][column]!r}. Write dates as 2026-03-31.")
    return day_first


def _read_time(row: Row, column: str, day_first: bool) -> datetime:
    text = row[column].strip()
    if _UNIX_SECONDS.fullmatch(text):
        return datetime.fromtimestamp(float(text), timezone.utc)
    day_first = day_first and bool(_DAY_OR_MONTH_FIRST.match(text))
    try:
        # Two different defaults give two different results when the text lacks part of its date.
        first, second = (
            parser.parse(text, default=datetime(year, month, month), dayfirst=day_first, tzinfos=_zone)
            for year, month in ((2000, 1), (2004, 3))
        )
    except (ValueError, OverflowError) as error:
        raise row.error(f"{column} is not a date and time: {text[:40]!r}.") from error
    if first != second:
        raise row.error(f"{column} lacks a year, month or day: {text[:40]!r}.")
    return first.astimezone(timezone.utc) if first.tzinfo else first.replace(tzinfo=timezone.utc)


def _zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and name not in _ZONES:
        raise InputError(f"unknown time zone {name}")
    return tz.tzoffset(name, _ZONES[name] * 3600) if name else None
