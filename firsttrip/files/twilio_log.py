"""The message log that Twilio's console and API export, as a conversation log."""

from array import array
from pathlib import Path

from firsttrip.files.tables import Column, Columns, read_columns

HEADINGS = {"from", "to", "direction", "body"}

_TIMES = ("sentdate", "sent_date", "date_sent", "datesent", "date", "date_created", "datecreated")
_NEVER_ARRIVED = ("failed", "undelivered", "canceled")


def read(path: Path, headings_in_file: set[str]) -> Columns:
    """A driver is known by their number, and texts that never arrived are left out."""
    time = next((name for name in _TIMES if name in headings_in_file), "time")
    table = read_columns(path, ["from", "to", "direction", "body", time], ["status"])
    names = ("driver_id", "sender", "time", "text")
    lines, codes, known = array("i"), {name: array("i") for name in names}, {name: dict[str, int]() for name in names}
    for at, line in enumerate(table.lines):
        row = table.row(at)
        direction = row["direction"].strip().lower()
        if not direction.startswith(("in", "out")):
            raise row.error(f"direction must be inbound or outbound, not {direction[:40]!r}.")
        if row["status"].strip().lower() in _NEVER_ARRIVED:
            continue
        number, sender = (row["from"], "driver") if direction.startswith("in") else (row["to"], "agent")
        lines.append(line)
        for name, cell in zip(names, (number.strip(" '+"), sender, row[time], row["body"]), strict=True):
            codes[name].append(known[name].setdefault(cell, len(known[name])))
    return Columns(path, lines, {name: Column(list(known[name]), codes[name]) for name in names})
