"""Read CSV, TSV and JSON Lines files as people and spreadsheets save them."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from firsttrip.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_CELL = 100_000

_SEPARATORS = "\t,;|"
_LINES_ABOVE_HEADER = 30

Cells = tuple[int, Mapping[str, str]]


@dataclass(frozen=True)
class Row:
    """The wanted cells of one row, and where it stands, for messages."""

    place: str
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def number(self, column: str, lowest: float = -math.inf, highest: float = math.inf) -> float:
        try:
            value = float(self[column].replace(",", "."))
        except ValueError:
            value = math.nan
        if not lowest <= value <= highest:
            bounds = f" from {lowest:g} to {highest:g}" if math.isfinite(lowest + highest) else ""
            raise self.error(f"{column} must be a number{bounds}, not {self[column][:40]!r}.")
        return value

    def choice(self, column: str, allowed: Sequence[str]) -> str:
        value = self[column].strip().lower()
        if value not in allowed:
            raise self.error(f"{column} must be one of {', '.join(allowed)}, not {self[column][:40]!r}.")
        return value


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows under the header that names `required`, in any letter case. Empty rows are skipped."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**9} GB. Split it.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.")
    if re.match(r'\s*\{\s*["}]', text):
        rows = _json_rows(path, text, required, optional)
    else:
        rows = _delimited_rows(path, text, required, optional)
    return [Row(f"{path}, line {line}", cells) for line, cells in rows]


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def _json_rows(path: Path, text: str, required: Sequence[str], optional: Sequence[str]) -> Iterator[Cells]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: not one JSON object to a line ({error}).") from error
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}: expected a JSON object.")
        values = {_column_name(key): value for key, value in record.items()}
        if missing := [column for column in required if column not in values]:
            raise InputError(f"{path}, line {number}: no {', '.join(missing)}.")
        cells = {column: values[column] for column in (*required, *optional) if column in values}
        for column, value in cells.items():
            if isinstance(value, dict | list) or len(str(value)) > MAX_CELL:
                raise InputError(f"{path}, line {number}: {column} must be text of at most {MAX_CELL:,} characters.")
            cells[column] = "" if value is None else str(value).encode(errors="replace").decode()
        yield number, cells


def _delimited_rows(path: Path, text: str, required: Sequence[str], optional: Sequence[str]) -> Iterator[Cells]:
    csv.field_size_limit(MAX_CELL)
    lines = io.StringIO(text).readlines()
    start, separator, header = _find_header(path, lines, required)
    wanted = [column for column in (*required, *optional) if column in header]
    if repeated := [column for column in wanted if header.count(column) > 1]:
        raise InputError(f"{path} has more than one column named {repeated[0]}.")
    positions = {column: header.index(column) for column in wanted}
    for number, cells in _records(path, lines, start, separator):
        # In a file of one column, "" is the only way to write an empty text.
        if not any(cell.strip() for cell in cells) and not (len(header) == 1 and cells == [""]):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, line {number}: {len(cells)} cells under {len(header)} columns. "
                f"Put quotes around text that holds {separator!r}."
            )
        if missing := [column for column in required if positions[column] >= len(cells)]:
            raise InputError(f"{path}, line {number}: the row ends before its {missing[0]}.")
        yield number, {column: cells[at] if at < len(cells) else "" for column, at in positions.items()}


def _find_header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its names. A single column counts as tab-separated."""
    nearest: set[str] = set()
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in _SEPARATORS:
            names = [_column_name(cell) for cell in next(csv.reader([line[:MAX_CELL]], delimiter=separator), [])]
            if set(required) <= set(names):
                return number, separator, names
            nearest = max(nearest, set(required) & set(names), key=len)
    missing = ", ".join(column for column in required if column not in nearest)
    raise InputError(f"{path} has no column named {missing}. Its header must name: {', '.join(required)}.")


def _records(path: Path, lines: list[str], start: int, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=separator, strict=True)
    records: list[tuple[int, list[str]]] = []
    try:
        records.extend((start + reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        if separator == "\t" and "limit" not in str(error):  # tab-separated files often have no quoting at all
            return [(number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines[start:], start + 1)]
        line = records[-1][0] + 1 if records else start + 1
        raise InputError(f"{path}, line {line}: an unclosed quote, or a cell over {MAX_CELL:,} characters.") from error
    return records
