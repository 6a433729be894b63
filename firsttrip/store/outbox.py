"""The outbox. A row goes from queued to sending, and on to sent, delivered, failed or cancelled.

A message for the chat page is delivered as it is added. One whose send may or may not have reached Twilio is
`unknown` until Twilio is asked, and `unsettled` if that fails.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import drivers, inbox, outbox

IN_DOUBT = ("sending", "unknown")
WENT_OUT = ("sent", "delivered")

# While staff have a conversation, the assistant's queued texts wait.
_NOT_HELD = outbox.c.kind.in_(["staff", "confirmation"]) | outbox.c.driver_id.not_in(
    select(drivers.c.id).where(drivers.c.handed_over)
)


@dataclass(frozen=True)
class Outgoing:
    """`body` is the text as it was sent."""

    id: int
    driver_id: str
    kind: str
    text: str
    body: str | None
    question: str | None
    awaits_driver: bool
    channel: str
    status: str
    attempts: int
    due_at: datetime
    started_at: datetime | None
    sent_at: datetime | None
    sid: str | None
    error: str | None


def add(connection: Connection, **columns: Any) -> int:
    return connection.execute(outbox.insert(), {**columns, "due_at": now()}).inserted_primary_key[0]


def find(connection: Connection, most: int | None = None, **equal: object) -> list[Outgoing]:
    """Newest first. A tuple matches any of its values."""
    return fetch_all(
        connection, Outgoing, select(outbox).where(*_match(equal)).order_by(outbox.c.id.desc()).limit(most)
    )


def update(connection: Connection, changes: dict[str, Any], **equal: object) -> bool:
    """Whether any row matched."""
    return bool(connection.execute(outbox.update().where(*_match(equal)).values(changes)).rowcount)


def not_held(connection: Connection, driver_id: str) -> list[int]:
    queued = select(outbox.c.id).filter_by(driver_id=driver_id, status="queued").where(_NOT_HELD)
    return connection.scalars(queued.order_by(outbox.c.id)).all()


def due(connection: Connection) -> list[Outgoing]:
    """Each driver's first unfinished text, if it may be sent. Replies come before notices and nudges."""
    unfinished = outbox.c.status.in_(IN_DOUBT) | ((outbox.c.status == "queued") & _NOT_HELD)
    firsts = select(func.min(outbox.c.id)).where(unfinished).group_by(outbox.c.driver_id)
    unread = select(inbox.c.driver_id).filter_by(status="pending").where(inbox.c.event.is_(None))
    query = select(outbox).where(outbox.c.id.in_(firsts), outbox.c.status == "queued", outbox.c.due_at <= now())
    query = query.where(outbox.c.driver_id.not_in(unread))  # what a driver wrote may be an opt-out
    return fetch_all(
        connection, Outgoing, query.order_by(outbox.c.kind.in_(["notice", "nudge"]), outbox.c.id).limit(50)
    )


def to_settle(connection: Connection, under_way: list[int], settle_at: datetime) -> list[Outgoing]:
    """The unknown rows that are due. One left as sending by a gateway that died becomes unknown."""
    abandoned = outbox.update().where(outbox.c.status == "sending", outbox.c.id.not_in(under_way))
    connection.execute(abandoned.values(status="unknown", error="the gateway stopped", due_at=settle_at))
    return fetch_all(connection, Outgoing, select(outbox).filter_by(status="unknown").where(outbox.c.due_at <= now()))


def cancel_replies_to_texts(connection: Connection, driver_id: str) -> None:
    texts = select(inbox.c.id).filter_by(driver_id=driver_id).where(inbox.c.text.is_not(None))
    queued = outbox.update().filter_by(status="queued", kind="reply").where(outbox.c.inbox_id.in_(texts))
    connection.execute(queued.values(status="cancelled"))


def _match(equal: dict[str, object]) -> list[Any]:
    return [outbox.c[name].in_(value if isinstance(value, tuple) else [value]) for name, value in equal.items()]
