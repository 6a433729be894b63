"""A team's own conversation log: driver_id, sender, time, text, and optionally what is known of the driver."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firsttrip.errors import InputError
from firsttrip.files import twilio_log
from firsttrip.files.table_formats import MissingColumn
from firsttrip.files.tables import Columns, Row, read_columns
from firsttrip.files.times import EMPTY, read_times

REQUIRED = ("driver_id", "sender", "time", "text")
OPTIONAL = ("age", "city", "signup_time", "first_trip_time")


@dataclass(frozen=True)
class Labels:
    """Row `i` holds `names[codes[i]]`."""

    names: Sequence[str]
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Labels":
        names = sorted(set(cells))
        code_of = {name: code for code, name in enumerate(names)}
        return cls(names, np.array([code_of[cell] for cell in cells], np.int32))


@dataclass(frozen=True)
class Log:
    """One entry to a message. Times are in seconds. `about` holds those optional columns that have any value, as
    numbers with NaN for an empty cell, and a city as its code."""

    driver: Labels
    by_agent: np.ndarray
    time: np.ndarray
    text: Labels
    about: dict[str, np.ndarray]


def read_log(path: Path, headings: Mapping[str, str] | None = None, optional: Sequence[str] = OPTIONAL) -> Log:
    """`headings` gives the file's own name for a column."""
    if unknown := [name for name in headings or {} if name not in (*REQUIRED, *OPTIONAL)]:
        raise InputError(
            f"{unknown[0]} is not one of a log's columns: {', '.join((*REQUIRED, *OPTIONAL))}. "
            "Put one of those before the = in --column."
        )
    try:
        table = read_columns(path, REQUIRED, optional, headings)
    except MissingColumn as error:
        if headings or not error.found >= twilio_log.HEADINGS:
            raise
        table, optional = twilio_log.read(path, error.found), ()
    if not table.lines:
        raise InputError(f"{path} has no messages under its header. Give a log with a row for each message.")
    time_names = [name for name in table.by_name if name.endswith("time")]
    about = dict(zip(time_names, read_times(table, time_names), strict=True))
    time, driver = about.pop("time"), _labels(table, "driver_id", str.strip)
    if np.isnan(time).any():
        raise table.row(int(np.isnan(time).argmax())).error("time is empty. Fill it in, or remove the row.")
    for code, name in enumerate(table.by_name["driver_id"].values):
        if _is_empty(name) or (name[0].isdigit() and "E+" in name):
            problem = "has lost digits in a spreadsheet" if "E+" in name else "is empty"
            remedy = "Format the column as text" if "E+" in name else "Fill it in, or remove the row"
            raise table.first_row_with("driver_id", code).error(f"driver_id {problem}. {remedy}.")
    for code, text in enumerate(table.by_name["text"].values):
        if text in ("#NAME?", "#VALUE!", "#REF!", "#ERROR!"):
            raise table.first_row_with("text", code).error(
                f"a spreadsheet has turned the text into {text}. "
                "Export the log again, and do not save it from a spreadsheet."
            )
    if "age" in optional:
        about["age"] = _numbers(
            table, "age", lambda row: np.nan if _is_empty(row["age"]) else row.number("age", 0, 120)
        )
    if "city" in optional:
        city = _labels(table, "city", lambda name: "" if _is_empty(name) else " ".join(name.casefold().split()))
        about["city"] = np.where(np.array([bool(name) for name in city.names])[city.codes], city.codes, np.nan)
    by_agent = _numbers(table, "sender", lambda row: row.choice("sender", ["driver", "agent"]) == "agent")
    about = {name: values for name, values in about.items() if not np.isnan(values).all()}
    return Log(driver, by_agent, time, _labels(table, "text", str.strip), about)


def _is_empty(cell: str) -> bool:
    return cell.strip().lower() in EMPTY


def _labels(table: Columns, name: str, clean: Callable[[str], str]) -> Labels:
    column = table.by_name[name]
    distinct = Labels.of([clean(unicodedata.normalize("NFC", value)) for value in column.values])
    return Labels(distinct.names, distinct.codes[np.asarray(column.codes)])


def _numbers(table: Columns, name: str, read: Callable[[Row], float]) -> np.ndarray:
    codes = np.asarray(table.by_name[name].codes)
    first_rows = np.unique(codes, return_index=True)[1]
    return np.array([read(table.row(at)) for at in first_rows])[codes]
