"""The outbox. A row goes from queued to sending, and on to sent, delivered, failed or cancelled.

A message for the chat page is delivered as it is added. One whose send may or may not have reached Twilio is
`unknown` until Twilio is asked, and `unsettled` if that fails.
"""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection, Row

from firsttrip.clock import now
from firsttrip.messaging import contacts, schema
from firsttrip.messaging.quiet_hours import next_waking_time
from firsttrip.messaging.schema import outbox
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.schema import drivers

IN_DOUBT = ("sending", "unknown")
WENT_OUT = ("sent", "delivered")
OPTED_OUT = "21610"  # Twilio's error code

# While staff have a conversation, the assistant's queued texts wait.
_NOT_HELD = outbox.c.kind.in_(["staff", "confirmation"]) | outbox.c.driver_id.not_in(
    select(drivers.c.id).where(drivers.c.handed_over)
)


def add(
    connection: Connection, project: Project, driver_id: str, inbox_id: int, kind: str, text: str, **columns: Any
) -> None:
    row = {"driver_id": driver_id, "inbox_id": inbox_id, "kind": kind, "text": text, "status": "queued", **columns}
    row_id = connection.execute(outbox.insert(), {**row, "due_at": now()}).inserted_primary_key[0]
    if (row.get("channel"), row["status"]) == ("web", "queued"):
        _show_on_page(connection, project, row_id)


def channel_for(connection: Connection, contact: Row) -> str:
    """For a message that nobody has just asked for: SMS, which the page shows too, unless only the page is left."""
    on_the_web = select(schema.inbox.c.id).filter_by(driver_id=contact.driver_id, channel="web")
    only_page = contacts.is_opted_out(connection, contact.phone) and connection.scalar(on_the_web.limit(1))
    return "web" if not contact.phone or only_page else "sms"


def move_to_page(connection: Connection, project: Project, driver_id: str) -> None:
    """Texts that are still queued would reach a driver on the page late, and out of order."""
    queued = select(outbox.c.id).filter_by(driver_id=driver_id, status="queued").where(_NOT_HELD).order_by(outbox.c.id)
    for row_id in connection.scalars(queued).all():
        _show_on_page(connection, project, row_id)


def confirm_opt_out(connection: Connection, project: Project, contact: Row, inbox_id: int, time: datetime) -> None:
    """Opt a driver out, with one confirmation, since Twilio sends none for ordinary words."""
    if contacts.opt_out(connection, contact, time, keep_confirmation=True):
        add(connection, project, contact.driver_id, inbox_id, "confirmation", project.wording("opted_out"))


def driver_wrote(connection: Connection, driver_id: str) -> None:
    """A reply cancels nudges, and shows that the driver is awake for whatever else was held."""
    clear_the_way(connection, driver_id)
    connection.execute(schema.contacts.update().filter_by(driver_id=driver_id).values(nudge_at=None, nudges=0))


def clear_the_way(connection: Connection, driver_id: str) -> None:
    """A driver's texts go in order, so none may wait for the morning ahead of one that goes at once."""
    queued = outbox.update().filter_by(driver_id=driver_id, status="queued")
    connection.execute(queued.where(outbox.c.kind.in_(["nudge", "confirmation"])).values(status="cancelled"))
    connection.execute(queued.filter_by(kind="notice").values(kind="reply", due_at=now()))


def claim(connection: Connection, project: Project) -> tuple[Row, str] | None:
    """Mark the next text that may go as sending, and give it with its number. A driver's texts go in order."""
    unfinished = outbox.c.status.in_(IN_DOUBT) | ((outbox.c.status == "queued") & _NOT_HELD)
    firsts = select(func.min(outbox.c.id)).where(unfinished).group_by(outbox.c.driver_id)
    due = select(outbox).where(outbox.c.id.in_(firsts), outbox.c.status == "queued", outbox.c.due_at <= now())
    for row in connection.execute(due.order_by(outbox.c.kind.in_(["notice", "nudge"]), outbox.c.id).limit(50)).all():
        contact = contacts.find(connection, driver_id=row.driver_id)
        still_queued = outbox.update().filter_by(id=row.id, status="queued")
        if not contact or (row.kind != "confirmation" and contacts.is_opted_out(connection, contact.phone)):
            connection.execute(still_queued.values(status="cancelled"))
        elif (due_at := _allowed_at(connection, project, row, contact.phone)) > now():
            connection.execute(still_queued.values(due_at=due_at))
        else:
            body = _body(connection, project, row)
            sending = still_queued.values(status="sending", body=body, started_at=now(), attempts=row.attempts + 1)
            if connection.execute(sending).rowcount:
                return connection.execute(select(outbox).filter_by(id=row.id)).one(), contact.phone
    return None


def move(connection: Connection, row_id: int, status: str, **columns: Any) -> None:
    """Settle a row that is in doubt. A delivery callback may have done so first."""
    in_doubt = outbox.update().where(outbox.c.id == row_id, outbox.c.status.in_(IN_DOUBT))
    connection.execute(in_doubt.values(status=status, **columns))


def to_settle(connection: Connection, under_way: list[int], settle_at: datetime) -> list[Row]:
    """The unknown rows that are due. One left as sending by a gateway that died becomes unknown."""
    abandoned = outbox.update().where(outbox.c.status == "sending", outbox.c.id.not_in(under_way))
    connection.execute(abandoned.values(status="unknown", error="the gateway stopped", due_at=settle_at))
    due = select(outbox, schema.contacts.c.phone).where(outbox.c.driver_id == schema.contacts.c.driver_id)
    return connection.execute(due.where(outbox.c.status == "unknown", outbox.c.due_at <= now())).all()


def sids_of(connection: Connection, driver_id: str) -> set[str]:
    return set(connection.scalars(select(outbox.c.sid).filter_by(driver_id=driver_id)))


def record_outcome(
    connection: Connection, project: Project, row_id: int, sid: str | None, status: str, error: str, time: datetime
) -> None:
    """Twilio's word on a text, from a send, its list or a callback. These come in any order, and more than once."""
    driver_id = connection.scalar(select(outbox.c.driver_id).filter_by(id=row_id))
    if not driver_id or not (contact := contacts.find(connection, driver_id=driver_id)):
        return
    row = connection.execute(select(outbox).filter_by(id=row_id)).one()
    if row.status in ("delivered", "failed"):
        return
    ours = {"delivered": "delivered", "undelivered": "failed", "failed": "failed", "canceled": "failed"}.get(status)
    changes = {"status": ours or "sent", "sid": sid, "error": error or None, "sent_at": min(row.sent_at or time, time)}
    connection.execute(outbox.update().filter_by(id=row_id).values(changes))
    if error == OPTED_OUT:
        contacts.opt_out(connection, contact, row.started_at or time)
    elif ours == "failed" or not row.sent_at:
        waits = project.settings.sms.nudge_after_hours[contact.nudges :]
        reachable = contact.phone and ours != "failed" and not contacts.is_opted_out(connection, contact.phone)
        planned = waits and row.awaits_driver and reachable
        nudge_at = time + timedelta(hours=waits[0]) if planned else None
        connection.execute(schema.contacts.update().filter_by(driver_id=driver_id).values(nudge_at=nudge_at))


def _show_on_page(connection: Connection, project: Project, row_id: int) -> None:
    connection.execute(outbox.update().filter_by(id=row_id).values(channel="web", body=outbox.c.text))
    record_outcome(connection, project, row_id, None, "delivered", "", now())


def _allowed_at(connection: Connection, project: Project, row: Row, phone: str) -> datetime:
    if row.kind not in ("notice", "nudge"):
        return row.due_at
    city = connection.scalar(select(drivers.c.city).filter_by(id=row.driver_id))
    return next_waking_time(project.settings, phone, city, now())


def _body(connection: Connection, project: Project, row: Row) -> str:
    """The first text to reach a driver says who sends it, and how to stop."""
    earlier = select(outbox.c.id).filter_by(driver_id=row.driver_id, channel="sms").where(outbox.c.status.in_(WENT_OUT))
    if row.kind == "confirmation" or connection.scalar(earlier.where(outbox.c.kind != "confirmation").limit(1)):
        return row.text
    return f"{project.wording('sms_notice')} {row.text}"
