"""A team's own conversation log: driver_id, sender, time, text."""

from collections import defaultdict
from pathlib import Path

from firsttrip.corpora.dialogue import Dialogue, Turn
from firsttrip.tables import read_table
from firsttrip.times import read_times


def read(path: Path) -> list[Dialogue]:
    """One dialogue to a driver, in order of time."""
    rows = read_table(path, ["driver_id", "sender", "time", "text"])
    turns = defaultdict(list)
    for time, row in sorted(zip(read_times(rows, "time"), rows, strict=True), key=lambda timed: timed[0]):
        if not row["driver_id"].strip():
            raise row.error("driver_id is empty.")
        turn = Turn(row.choice("sender", ["driver", "agent"]), row["text"].strip(), time=time)
        turns[row["driver_id"].strip()].append(turn)
    return [Dialogue(driver, tuple(turns[driver])) for driver in sorted(turns)]
