"""The commands for drivers' records."""

import csv
import json
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.errors import InputError
from firsttrip.files.progress import console
from firsttrip.files.tables import as_text_cell, read_table

app = typer.Typer(help="Enrol, export and erase drivers.", no_args_is_help=True)


@app.command("import")
def import_drivers(file: Annotated[Path, typer.Argument(help="Columns: phone, and optionally name and city.")]) -> None:
    """Enrol drivers, and print what became of each row. It is safe to repeat."""
    from pydantic import ValidationError

    from firsttrip.desk.company import Enrolment, enrol
    from firsttrip.project.project import Project
    from firsttrip.store.database import Store

    rows, settings, store = read_table(file, ["phone"], ["name", "city"]), Project.load().settings, Store()
    results: Counter[str] = Counter()
    for row in rows:
        if not any(cell.strip() for cell in row.cells.values()):
            continue
        try:
            enrolment = Enrolment(phone=row["phone"], name=row["name"].strip() or None, city=row["city"])
            with store.transaction() as connection:
                report = vars(enrol(connection, settings, enrolment, at_once=False))
        except (InputError, ValidationError) as error:
            report = {"driver_id": None, "result": "refused", "cause": " ".join(str(error).split())}
        results[report["result"]] += 1
        print(json.dumps({"row": row.place, "phone": row["phone"], **report}))
    console.print(", ".join(f"{count} {result}" for result, count in results.items()) or "The file has no rows.")
    if results["enrolled"]:
        console.print("`firsttrip serve` sends the first texts, outside each driver's quiet hours.")
    sys.exit(1 if results["refused"] else 0)


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .tsv or .jsonl file. Default: CSV to print.")] = None,
) -> None:
    """Write the conversation log that `adapt`, `train generator` and the studies read."""
    from firsttrip.store.database import Store
    from firsttrip.store.whole_records import LOG_COLUMNS, conversation_log

    suffix = file.suffix.lower() if file else ".csv"
    if suffix not in (".csv", ".tsv", ".jsonl"):
        raise InputError(f"{file} must end in .csv, .tsv or .jsonl.")
    with Store().transaction() as connection:
        rows = list(conversation_log(connection))  # a slow reader must not hold the database
    with file.open("w", newline="", encoding="utf-8") if file else nullcontext(sys.stdout) as output:
        if suffix == ".jsonl":
            output.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            cells = ([as_text_cell(cell) for cell in row.values()] for row in rows)
            csv.writer(output, delimiter="\t" if suffix == ".tsv" else ",").writerows([LOG_COLUMNS, *cells])


@app.command()
def forget(driver: Annotated[str, typer.Argument(help="A phone number or a driver's id.")]) -> None:
    """Erase a person from every table and file, except what is needed to honour their opt-out."""
    from firsttrip.desk import erasure
    from firsttrip.project.project import Project
    from firsttrip.store.database import Store

    erasure.forget(Store(), driver, Project.load().settings.sms.region)
    print("Erased.")


@app.command()
def problems() -> None:
    """Print what needs a person: the queue of the staff desk."""
    from firsttrip.project.project import Project
    from firsttrip.store import queue
    from firsttrip.store.database import Store

    with Store().transaction() as connection:
        found = queue.problems(connection, Project.load().settings)
    for problem in found:
        print(json.dumps(vars(problem)))
