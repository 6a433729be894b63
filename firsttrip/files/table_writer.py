"""Write rows as they come, as CSV, TSV or JSON Lines."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

from firsttrip.errors import InputError
from firsttrip.files.tables import as_text_cell

Rows = Iterable[Mapping[str, str]]


def write_file(file: Path | None, columns: Sequence[str], rows: Rows) -> None:
    """Without a file, CSV is printed."""
    suffix = file.suffix.lower() if file else ".csv"
    if suffix not in (".csv", ".tsv", ".jsonl"):
        raise InputError(f"{file} must end in .csv, .tsv or .jsonl.")
    with file.open("w", newline="", encoding="utf-8") if file else nullcontext(sys.stdout) as output:
        if suffix == ".jsonl":
            output.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            write_csv(output, columns, rows, "\t" if suffix == ".tsv" else ",")


def write_csv(output: IO[str], columns: Sequence[str], rows: Rows, separator: str = ",") -> None:
    cells = ([as_text_cell(cell) for cell in row.values()] for row in rows)
    csv.writer(output, delimiter=separator).writerows(chain([columns], cells))
