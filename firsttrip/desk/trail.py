"""The audit trail as the desk uses it: to show, and to keep two people from overwriting each other."""

from dataclasses import dataclass
from datetime import timedelta

from firsttrip.clock import now
from firsttrip.desk.accounts import SHARED
from firsttrip.errors import Conflict
from firsttrip.store import Connection, audit

VIEWED, NOTED, EXPORTED = "viewed a document", "left a note", "exported"

_SAME_LOOK = timedelta(minutes=10)


@dataclass(frozen=True)
class Done:
    """What an action puts in the trail, and what it tells the one who took it."""

    action: str
    detail: str = ""
    result: str = ""


def changes(entries: list[audit.Entry]) -> list[audit.Entry]:
    return [entry for entry in entries if entry.action not in (VIEWED, NOTED, EXPORTED)]


def version(connection: Connection, driver_id: str) -> int:
    return next((entry.id for entry in changes(audit.about(connection, driver_id))), 0)


def require_unchanged(connection: Connection, driver_id: str, who: str, version: int) -> None:
    """`version` is the last change that the page had shown or made. The shared token may be several people."""
    for entry in changes(audit.about(connection, driver_id)):
        if entry.id > version and (entry.who != who or who == SHARED):
            what = f"{entry.action}: {entry.detail}" if entry.detail else entry.action
            raise Conflict(f"Nothing was changed, because {entry.who} just {what.rstrip('.')}. Look at that first.")


def note_view(connection: Connection, who: str, driver_id: str, detail: str) -> None:
    recent = (entry for entry in audit.about(connection, driver_id) if now() - entry.time < _SAME_LOOK)
    if not any((entry.who, entry.action, entry.detail) == (who, VIEWED, detail) for entry in recent):
        audit.add(connection, who, VIEWED, driver_id, detail)
