"""Read CSV, TSV, JSON Lines, Parquet and xlsx files as people and spreadsheets save them."""

import math
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from firsttrip.errors import InputError
from firsttrip.files.table_formats import MissingColumn, column_name, records
from firsttrip.remedies import for_os_error

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000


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


@dataclass(frozen=True)
class Column:
    """Each distinct cell once, which keeps a large log small: row `i` holds `values[codes[i]]`."""

    values: list[str]
    codes: "array[int]"


@dataclass(frozen=True)
class Columns:
    path: Path
    lines: "array[int]"
    by_name: dict[str, Column]

    def row(self, at: int) -> Row:
        cells = {name: column.values[column.codes[at]] for name, column in self.by_name.items()}
        return Row(f"{self.path}, line {self.lines[at]}", cells)

    def first_row_with(self, name: str, code: int) -> Row:
        return self.row(self.by_name[name].codes.index(code))


def read_columns(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    headings: Mapping[str, str] | None = None,
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> Columns:
    """The table under the header that names `required`, in any letter case. Empty rows are skipped.

    `headings` gives the file's own name for a column, which then has to be there. One of a required column's
    `synonyms` serves when it is missing.
    """
    headings = dict(headings or {})
    try:
        return _read_columns(path, required, optional, headings)
    except MissingColumn as error:
        lacking = [name for name in synonyms or {} if name not in headings and name not in error.found]
        found = {name: sorted(error.found.intersection((synonyms or {})[name])) for name in lacking}
        for name, fitting in found.items():
            if len(fitting) > 1:
                raise InputError(
                    f"{path} has both {fitting[0]} and {fitting[1]}. Choose with --column {name}=..."
                ) from error
        if not found or not all(found.values()):
            raise
    return _read_columns(path, required, optional, headings | {name: fitting[0] for name, fitting in found.items()})


def possible_headings(path: Path) -> set[str]:
    """The names of the cells at the top of a table, with its header among them."""
    try:
        _read_columns(path, ["a heading that no table has"], (), {})
    except MissingColumn as error:
        return error.found
    return set()


def _read_columns(path: Path, required: Sequence[str], optional: Sequence[str], headings: Mapping[str, str]) -> Columns:
    names = [*required, *(name for name in optional if name in headings)]
    needed = len(names)
    names += [name for name in optional if name not in headings]
    in_file = [column_name(headings.get(name, name)) for name in names]
    lines, codes = array("i"), [array("i") for _ in names]
    known: list[dict[str, int]] = [{} for _ in names]
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**9} GB. Split it.")
        for line, cells in records(path, in_file[:needed], in_file[needed:]):
            lines.append(line)
            for cell, seen, column in zip(cells, known, codes, strict=True):
                column.append(seen.setdefault(cell, len(seen)))
            if len(lines) > MAX_ROWS:
                raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. {for_os_error(error)}") from error
    return Columns(path, lines, {name: Column(list(known[at]), codes[at]) for at, name in enumerate(names)})


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    columns = read_columns(path, required, optional)
    return [columns.row(at) for at in range(len(columns.lines))]


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
