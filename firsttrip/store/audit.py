"""Who did what, and when. The database refuses any change to it but erasing a driver's details."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import iso, now
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import audit

COLUMNS = ("time", "who", "action", "driver_id", "detail")


@dataclass(frozen=True)
class Entry:
    id: int
    time: datetime
    who: str
    action: str
    detail: str


def add(connection: Connection, who: str, action: str, driver_id: str | None = None, detail: str = "") -> None:
    connection.execute(
        audit.insert(), {"time": now(), "who": who, "action": action, "driver": driver_id, "detail": detail}
    )


def about(connection: Connection, driver_id: str, most: int = 500) -> list[Entry]:
    """Newest first."""
    return fetch_all(
        connection, Entry, select(audit).filter_by(driver=driver_id).order_by(audit.c.id.desc()).limit(most)
    )


def rows(connection: Connection, driver_id: str | None = None) -> Iterator[dict[str, str]]:
    query = select(audit).filter_by(driver=driver_id) if driver_id else select(audit)
    for row in connection.execute(query.order_by(audit.c.id).execution_options(stream_results=True)):
        yield dict(zip(COLUMNS, (iso(row.time), row.who, row.action, row.driver or "", row.detail), strict=True))


def erase_driver(connection: Connection, driver_id: str) -> None:
    connection.execute(audit.update().filter_by(driver=driver_id).values(driver=None, detail=""))


def erase_details(connection: Connection, driver_id: str, before: datetime) -> None:
    connection.execute(audit.update().filter_by(driver=driver_id).where(audit.c.time < before).values(detail=""))
