"""The inbox: each text and event once, in order to a driver."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.store.outbox import IN_DOUBT
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import cursors, drivers, inbox, outbox, seen_messages


@dataclass(frozen=True)
class Incoming:
    """`media` holds a `url` and a `type` to each attachment."""

    id: int
    driver_id: str
    key: str
    time: datetime
    text: str | None
    media: list[dict[str, str]]
    event: dict[str, Any] | None
    status: str
    last_shown: int | None
    channel: str | None


def add(connection: Connection, driver_id: str, key: str, time: datetime, **columns: Any) -> int:
    row = {"driver_id": driver_id, "key": key, "time": time, **columns}
    return connection.execute(inbox.insert(), row).inserted_primary_key[0]


def announce(connection: Connection, driver_id: str, key: str, event: dict[str, Any], status: str = "pending") -> int:
    """Queue an event, for the assistant to speak first about."""
    return add(connection, driver_id, key, now(), event=event, status=status)


def find(connection: Connection, most: int | None = None, **equal: object) -> list[Incoming]:
    """Newest first."""
    return fetch_all(connection, Incoming, select(inbox).filter_by(**equal).order_by(inbox.c.id.desc()).limit(most))


def mark(connection: Connection, entry: Incoming, status: str) -> bool:
    """False when its status had changed meanwhile."""
    unchanged = inbox.update().filter_by(id=entry.id, status=entry.status)
    return bool(connection.execute(unchanged.values(status=status)).rowcount)


def ready(connection: Connection, limit: int) -> list[Incoming]:
    """Each driver's earliest pending row, unless what they saw depends on a send whose outcome is not known yet.

    Events wait while staff have taken the conversation over.
    """
    in_doubt = select(outbox.c.id).where(outbox.c.driver_id == inbox.c.driver_id, outbox.c.status.in_(IN_DOUBT))
    place = func.row_number().over(partition_by=inbox.c.driver_id, order_by=(inbox.c.time, inbox.c.id)).label("place")
    held = select(drivers.c.id).where(
        drivers.c.id == inbox.c.driver_id, drivers.c.handed_over, inbox.c.event.is_not(None)
    )
    pending = select(inbox, place).where(inbox.c.status == "pending", ~in_doubt.exists(), ~held.exists()).subquery()
    # Drivers who are waiting for a reply come before a large import, and take turns, so that no flood starves them.
    served = func.coalesce(drivers.c.last_turn_at, drivers.c.created_at)
    firsts = select(pending).join(drivers, drivers.c.id == pending.c.driver_id).where(pending.c.place == 1)
    return fetch_all(connection, Incoming, firsts.order_by(pending.c.text.is_(None), served, pending.c.id).limit(limit))


def wrote_since(connection: Connection, driver_id: str, time: datetime) -> bool:
    texts = select(inbox.c.id).filter_by(driver_id=driver_id).where(inbox.c.text.is_not(None), inbox.c.time >= time)
    return connection.scalar(texts.limit(1)) is not None


def is_known(connection: Connection, sid: str) -> bool:
    return connection.scalar(select(seen_messages).filter_by(sid=sid)) is not None


def remember(connection: Connection, sid: str) -> None:
    connection.execute(seen_messages.insert(), {"sid": sid})


def listed_between(connection: Connection, time: datetime) -> tuple[datetime, datetime]:
    """When the gateway first ran, before which the number's texts are not ours, and when it last caught up."""
    times = dict(connection.execute(select(cursors)).all())
    if not times:
        times = dict.fromkeys(["first run", "listed"], time.replace(microsecond=0))
        connection.execute(cursors.insert(), [{"name": name, "time": value} for name, value in times.items()])
    return times["first run"], times["listed"]


def set_listed(connection: Connection, time: datetime) -> None:
    connection.execute(cursors.update().filter_by(name="listed").values(time=time))
