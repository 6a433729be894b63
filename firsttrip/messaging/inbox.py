"""The inbox: each text once, in order to a driver, with opt-outs taking effect as it is stored."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection, Row

from firsttrip.clock import now
from firsttrip.messaging import contacts, keywords, outbox, schema
from firsttrip.messaging.schema import inbox, seen_messages
from firsttrip.onboarding import consent
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.schema import drivers
from firsttrip.onboarding.store import changing


@dataclass(frozen=True)
class Inbound:
    """`media` holds a `url` and a `type` to each attachment."""

    sid: str
    phone: str
    text: str
    time: datetime
    media: list[dict[str, str]] = field(default_factory=list)


def is_known(connection: Connection, sid: str) -> bool:
    return connection.scalar(select(seen_messages).filter_by(sid=sid)) is not None


def receive(connection: Connection, project: Project, message: Inbound) -> None:
    if is_known(connection, message.sid):
        return
    connection.execute(seen_messages.insert(), {"sid": message.sid})
    if not contacts.find(connection, phone=message.phone):
        contacts.create(connection, message.phone)
    contact = contacts.find(connection, phone=message.phone)
    assert contact
    meaning, opted_out = keywords.meaning(message.text), contacts.is_opted_out(connection, message.phone)
    resumes = meaning == "start" or (meaning == "yes" and opted_out)
    if resumes:
        contacts.set_opted_out(connection, message.phone, False, message.time)
    is_turn = resumes or (not opted_out and meaning in (None, "yes"))
    row: dict[str, Any] = {
        "driver_id": contact.driver_id,
        "key": message.sid,
        "time": message.time,
        "text": message.text.replace("\0", ""),
        "media": message.media,
        "channel": "sms",
        "event": {"type": "resumed"} if resumes else None,
        "status": "pending" if is_turn else "ignored",
    }
    inbox_id = connection.execute(inbox.insert(), row).inserted_primary_key[0]
    if meaning == "stop":
        contacts.opt_out(connection, contact, message.time)
    elif meaning == "stop in words":
        outbox.confirm_opt_out(connection, project, contact, inbox_id, message.time)
    elif is_turn:
        outbox.driver_wrote(connection, contact.driver_id)
    if not is_turn and meaning != "reaction":
        heed_withdrawal(connection, project, contact.driver_id, row["text"])


def announce(connection: Connection, driver_id: str, key: str, event: dict[str, Any], status: str = "pending") -> int:
    """Queue an event, for the assistant to speak first about."""
    row = {"driver_id": driver_id, "key": key, "time": now(), "event": event, "status": status}
    return connection.execute(inbox.insert(), row).inserted_primary_key[0]


def mark(connection: Connection, row: Row, status: str) -> bool:
    """False when the row was no longer pending."""
    return bool(
        connection.execute(inbox.update().filter_by(id=row.id, status="pending").values(status=status)).rowcount
    )


def heed_withdrawal(connection: Connection, project: Project, driver_id: str, text: str) -> None:
    """A text that comes with or after an opt-out gets no turn, but may still withdraw consent to the check."""
    with changing(connection, driver_id) as driver:
        consent.withdraw_silently(driver, project.settings, text, now())


def has_key(connection: Connection, key: str) -> bool:
    return connection.scalar(select(inbox.c.id).filter_by(key=key)) is not None


def ready(connection: Connection, limit: int) -> list[Row]:
    """Each driver's earliest pending row, unless what they saw depends on a send whose outcome is not known yet.

    Events wait while staff have taken the conversation over.
    """
    sent = schema.outbox
    in_doubt = select(sent.c.id).where(sent.c.driver_id == inbox.c.driver_id, sent.c.status.in_(outbox.IN_DOUBT))
    place = func.row_number().over(partition_by=inbox.c.driver_id, order_by=(inbox.c.time, inbox.c.id)).label("place")
    held = select(drivers.c.id).where(
        drivers.c.id == inbox.c.driver_id, drivers.c.handed_over, inbox.c.event.is_not(None)
    )
    pending = select(inbox, place).where(inbox.c.status == "pending", ~in_doubt.exists(), ~held.exists()).subquery()
    # Drivers who are waiting for a reply come before a large import, and take turns, so that no flood starves them.
    served = func.coalesce(drivers.c.last_turn_at, drivers.c.created_at)
    firsts = select(pending).join(drivers, drivers.c.id == pending.c.driver_id).where(pending.c.place == 1)
    return connection.execute(firsts.order_by(pending.c.text.is_(None), served, pending.c.id).limit(limit)).all()


def wrote_since(connection: Connection, driver_id: str, time: datetime) -> bool:
    texts = select(inbox.c.id).filter_by(driver_id=driver_id).where(inbox.c.text.is_not(None), inbox.c.time >= time)
    return connection.scalar(texts.limit(1)) is not None


def is_awake(connection: Connection, driver_id: str) -> bool:
    return wrote_since(connection, driver_id, now() - timedelta(hours=1))
