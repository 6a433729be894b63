"""The commands that import drivers, and that watch and hold back their first texts."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.cli.options import headings
from firsttrip.clock import iso
from firsttrip.errors import InputError
from firsttrip.files.progress import console, track

Which = Annotated[int | None, typer.Argument(metavar="[IMPORT]", help="Its number. Default: every unfinished one.")]


def import_drivers(
    file: Annotated[Path, typer.Argument(help="Columns: phone, and optionally name, city and unsubscribed.")],
    column: Annotated[list[str] | None, typer.Option(help="The file's own heading, such as phone=Mobile.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would become of each row.")] = False,
) -> None:
    """Enrol drivers, and print what became of each row. It is safe to repeat."""
    from firsttrip.desk.import_file import ImportFile
    from firsttrip.desk.importing import Import
    from firsttrip.project.project import Project
    from firsttrip.store.database import Store

    table = ImportFile(file, Project.load().settings, headings(column))
    its, counts = Import(Store(), table, dry_run), Counter[str]()
    for result in track(its.run(), "Enrolling", beside_output=True, total=table.count):
        counts[result.result] += 1
        print(json.dumps({name: value for name, value in vars(result).items() if value or name != "cause"}))
    console.print(", ".join(f"{count} {result}" for result, count in counts.items()) or "The file has no rows.")
    if dry_run:
        console.print("That was a dry run: nobody is enrolled, and nothing is sent.")
    elif counts["enrolled"]:
        console.print(
            f"This is import {its.id}. `firsttrip serve` sends the first texts, outside each driver's quiet hours. "
            "`firsttrip drivers imports` shows how far it has got."
        )
    sys.exit(1 if counts["refused"] else 0)


def imports() -> None:
    """Print how far each import's first texts have got."""
    from firsttrip.store import imports as table
    from firsttrip.store.database import Store

    with Store().reading() as connection:
        for each in table.find(connection):
            counts = asdict(table.progress(connection, each.id))
            if total := sum(counts.values()):
                status = each.status if counts["waiting"] or each.status == table.CANCELLED else "done"
                about = {"import": each.id, "file": each.file, "time": iso(each.time), "status": status}
                print(json.dumps({**about, **counts, "percent": 100 * (total - counts["waiting"]) // total}))


def pause(number: Which = None) -> None:
    """Hold back an import's first texts."""
    _set_status(number, "paused")


def resume(number: Which = None) -> None:
    """Go on with a paused import."""
    _set_status(number, "running")


def cancel(number: Which = None) -> None:
    """Send no more of an import's first texts. Importing those drivers again queues theirs anew."""
    _set_status(number, "cancelled")


def _set_status(number: int | None, status: str) -> None:
    from firsttrip.store import imports as table
    from firsttrip.store.database import Store

    store = Store()
    with store.reading() as connection:
        live = [each.id for each in table.find(connection) if each.status != table.CANCELLED]
        waiting = {each: table.progress(connection, each).waiting for each in live if number in (None, each)}
    if not (chosen := [each for each in waiting if waiting[each] or number]):
        problem = f"Import {number} is cancelled, or was never made." if number else "No import is unfinished."
        raise InputError(f"{problem} Run `firsttrip drivers imports` to see how each one stands.")
    for each in chosen:
        with store.transaction() as connection:
            table.set_status(connection, each, status)
        print(f"Import {each} is {status}, with {waiting[each]:,} first texts unsent.")
