"""Stream the wanted cells of a table, as text, from each of the file formats."""

import csv
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from firsttrip.errors import InputError

MAX_CELL = 100_000

_SEPARATORS = "\t,;|"
_LINES_ABOVE_HEADER = 30
_ANY_WORKBOOK, _MOST_PACKING = 50_000_000, 50  # bytes, and times its size

Names = Sequence[str]
Records = Iterator[tuple[int, list[str]]]


class MissingColumn(InputError):
    """`found` holds the names of all that could be headings."""

    def __init__(self, message: str, found: Iterable[str]) -> None:
        super().__init__(message)
        self.found = set(found)


def records(path: Path, required: Names, optional: Names) -> Records:
    """Each row's line number and cells, in the order of the names. An optional column that is missing is empty."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} cannot be read. Save it as xlsx or CSV UTF-8.")
    reader = {".xlsx": _workbook, ".xlsm": _workbook, ".parquet": _parquet, ".pq": _parquet}.get(suffix, _text)
    return reader(path, required, optional)


def column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def _text(path: Path, required: Names, optional: Names) -> Records:
    csv.field_size_limit(MAX_CELL)
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = _lines(path, file)
            first = list(islice(lines, _LINES_ABOVE_HEADER))
            start_of_data = "".join(line for line in first if not _is_comment(line))
            if re.match(r'\s*\[\s*(?:\{\s*["}]|\]\s*$)', start_of_data):
                raise InputError(f"{path} is one JSON array. Save it as JSON Lines, with one object to a line.")
            if re.match(r'\s*\{\s*["}]', start_of_data):
                yield from _json_lines(path, chain(first, lines), required, optional)
                return
            splits = [
                _first_record(first, skipped, separator) for skipped in range(len(first)) for separator in _SEPARATORS
            ]
            (start, separator), header = splits[_find_header(path, [cells for _, cells in splits], required)]
            is_spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
            rows = _split(path, chain(first[start:], lines), start, separator, is_spaced)
            yield from _under_header(path, header, rows, required, optional, separator)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error


def _first_record(lines: list[str], skipped: int, separator: str) -> tuple[tuple[int, str], list[str]]:
    """The line that it ends on, since a heading may be wrapped, with its separator and its cells."""
    reader = csv.reader(lines[skipped:], delimiter=separator)
    try:
        cells = next(reader)
    except csv.Error:
        cells = []
    return (skipped + reader.line_num, separator), cells


def _lines(path: Path, file: TextIO) -> Iterator[str]:
    for number, line in enumerate(file, 1):
        if number == 1 and line.count("\0") > len(line) / 3:  # as UTF-16 has
            raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.")
        if "\0" in line:
            raise InputError(f"{path}, line {number}: a NUL character, which text cannot hold. Remove it.")
        yield line


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//"))


def _refuse_comment(path: Path, number: int, line: str) -> None:
    """For a line that is no row anyway."""
    if _is_comment(line):
        raise InputError(f"{path}, line {number}: a comment among the rows. Remove it.")


def _split(path: Path, lines: Iterator[str], start: int, separator: str, is_spaced: bool) -> Records:
    if separator == "\t":
        kept = list(lines)
        lines = iter(kept)
        try:
            for _ in csv.reader(kept, delimiter="\t", strict=True):
                pass
        except csv.Error as error:
            if "limit" not in str(error):  # tab-separated files often have no quoting at all
                yield from ((number, line.rstrip("\n").split("\t")) for number, line in enumerate(kept, start + 1))
                return
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True), start
    try:
        for cells in reader:
            yield (number := start + reader.line_num), cells
    except csv.Error as error:
        problem = f"an unclosed quote, or a cell over {MAX_CELL:,} characters"
        raise InputError(f"{path}, line {number + 1}: {problem}. Close the quote, or shorten the cell.") from error


def _find_header(path: Path, candidates: Sequence[Names], required: Names) -> int:
    """The first candidate that names every required column. A single column so counts as tab-separated."""
    found = [set(required) & set(map(column_name, cells)) for cells in candidates]
    if set(required) in found:
        return found.index(set(required))
    missing = ", ".join(column for column in required if column not in max(found, key=len, default=()))
    names = (column_name(cell) for cells in candidates for cell in cells)
    raise MissingColumn(f"{path} has no column named {missing}. Its header must name: {', '.join(required)}.", names)


def _positions(path: Path, header: Names, wanted: Names) -> list[int | None]:
    names = [column_name(heading) for heading in header]
    if repeated := [column for column in wanted if names.count(column) > 1]:
        raise InputError(f"{path} has more than one column named {repeated[0]}. Rename or remove all but one.")
    return [names.index(column) if column in names else None for column in wanted]


def _under_header(
    path: Path, header: Names, rows: Records, required: Names, optional: Names, separator: str
) -> Records:
    positions = _positions(path, header, [*required, *optional])
    width = max(at for at, heading in enumerate(header, 1) if heading.strip())
    widths: dict[bool, tuple[int, int]] = {}  # the first row that is wider than the header, and the first that is not
    for number, cells in rows:
        # In a file of one column, "" is the only way to write an empty text.
        if not "".join(cells).strip() and not (separator and width == 1 and cells == [""]):
            continue
        widths.setdefault(len(cells) > len(header), (number, len(cells)))
        if separator and ("".join(cells[width:]).strip() or len(widths) == 2):
            _refuse_comment(path, number, cells[0])
            number, count = widths[True] if len(widths) == 2 else (number, len(cells))
            raise InputError(
                f"{path}, line {number}: {count} cells under {width} columns. "
                f"Put quotes around text that holds {separator!r}."
            )
        if len(cells) < width:
            missing = [name for name, at in zip(required, positions, strict=False) if (at or 0) >= len(cells)]
            if missing and separator:
                _refuse_comment(path, number, cells[0])
                raise InputError(
                    f"{path}, line {number}: the row ends before its {missing[0]}. Add that cell, or remove the row."
                )
            cells = cells + [""] * (width - len(cells))
        yield number, ["" if at is None else cells[at] for at in positions]


def _json_lines(path: Path, lines: Iterable[str], required: Names, optional: Names) -> Records:
    names: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            _refuse_comment(path, number, line)
            raise InputError(
                f"{path}, line {number}: not one JSON object to a line ({error}). Mend that line, or remove it."
            ) from error
        if not isinstance(record, dict):
            raise InputError(
                f"{path}, line {number}: expected a JSON object. Write the row in braces, with its columns as keys."
            )
        values = {names.get(key) or names.setdefault(key, column_name(key)): value for key, value in record.items()}
        if missing := [column for column in required if column not in values]:
            raise MissingColumn(
                f"{path}, line {number}: no {', '.join(missing)}. Give every object these keys: {', '.join(required)}.",
                values,
            )
        yield number, [_cell(path, number, column, values.get(column)) for column in (*required, *optional)]


def _workbook(path: Path, required: Names, optional: Names) -> Records:
    """The one sheet that has the columns."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max(_ANY_WORKBOOK, _MOST_PACKING * path.stat().st_size):
            raise InputError(
                f"{path} unpacks to {unpacked // 10**6:,} MB, far more than rows would. "
                f"A cell may hold at most {MAX_CELL:,} characters. Shorten longer ones, or save it as CSV UTF-8."
            )
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheets = []
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                numbered = enumerate(sheet.iter_rows(values_only=True), 1)
                rows = ((n, [_cell(path, n, "each cell", value) for value in values]) for n, values in numbered)
                sheets.append((sheet.title, list(islice(rows, _LINES_ABOVE_HEADER)), rows))
            _find_header(path, [cells for _, first, _ in sheets for _, cells in first], required)
            fitting = [s for s in sheets if any(set(required) <= set(map(column_name, cells)) for _, cells in s[1])]
            if len(fitting) > 1:
                raise InputError(f"{path} has the columns in both {fitting[0][0]} and {fitting[1][0]}. Keep one sheet.")
            _, first, rest = fitting[0]
            at = _find_header(path, [cells for _, cells in first], required)
            yield from _under_header(path, first[at][1], chain(first[at + 1 :], rest), required, optional, "")
    except (InputError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:  # damage shows as almost any error, in the archive, the XML or the reader
        raise InputError(
            f"{path} is not an xlsx workbook, or is damaged. Save it again as xlsx or CSV UTF-8."
        ) from error


def _parquet(path: Path, required: Names, optional: Names) -> Records:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file, number, wanted = ParquetFile(path), 0, [*required, *optional]
        header = file.schema_arrow.names
        _find_header(path, [header], required)
        present = [None if at is None else header[at] for at in _positions(path, header, wanted)]
        for batch in file.iter_batches(columns=list(dict.fromkeys(filter(None, present)))):
            for values in zip(*(batch[n].to_pylist() if n else [None] * len(batch) for n in present), strict=True):
                number += 1
                if any(value is not None for value in values):
                    yield number, [_cell(path, number, *named) for named in zip(wanted, values, strict=True)]
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is not a Parquet file, or is damaged. Export it again, as Parquet or CSV.") from error


def _cell(path: Path, number: int, column: str, value: object) -> str:
    if isinstance(value, float):  # a whole number or an empty cell, after a trip through a data frame
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, dict | list | bytes) or len(text := "" if value is None else str(value)) > MAX_CELL:
        raise InputError(f"{path}, line {number}: {column} must be text of at most {MAX_CELL:,} characters.")
    text = text.replace("_x000D_", "")  # how a workbook spells a carriage return
    return text if text.isascii() else text.encode(errors="replace").decode()
