"""The outbox. A row goes from queued to sending, and on to sent, delivered, failed or cancelled.

A message for the chat page is delivered as it is added. One whose send may or may not have reached Twilio is
`unknown` until Twilio is asked, and `unsettled` if that fails.
"""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection, Row

from firsttrip.messaging import contacts, schema
from firsttrip.messaging.quiet_hours import next_waking_time
from firsttrip.messaging.schema import outbox
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.schema import drivers
from firsttrip.onboarding.store import epoch_seconds, now
from firsttrip.onboarding.turn import Seen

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
    queued = outbox.update().filter_by(driver_id=driver_id, status="queued")
    connection.execute(queued.where(outbox.c.kind.in_(["nudge", "confirmation"])).values(status="cancelled"))
    connection.execute(queued.filter_by(kind="notice").values(kind="reply", due_at=now()))
    connection.execute(schema.contacts.update().filter_by(driver_id=driver_id).values(nudge_at=None, nudges=0))


def question_seen(connection: Connection, driver_id: str, time: datetime) -> Seen:
    """The question of the last text that had gone out by `time`, and whether a later text is on its way."""
    theirs = select(outbox).filter_by(driver_id=driver_id, channel="sms")
    by_then = theirs.where(outbox.c.status.in_(WENT_OUT), outbox.c.sent_at <= time)
    on_its_way = outbox.c.status.in_(["queued", *IN_DOUBT])  # the sender may claim it at any moment
    later = theirs.where(on_its_way | (outbox.c.status.in_(WENT_OUT) & (outbox.c.sent_at > time)))
    last = connection.execute(by_then.order_by(outbox.c.sent_at.desc(), outbox.c.id.desc()).limit(1)).first()
    return _seen(last, connection.execute(later.limit(1)).first() is not None)


def question_shown(connection: Connection, driver_id: str, time: datetime, last_shown: int) -> Seen:
    """The same for the chat page, which names the last message that it showed."""
    theirs = select(outbox).filter_by(driver_id=driver_id).where(outbox.c.status.in_(WENT_OUT))
    later = connection.execute(theirs.where(outbox.c.sent_at > time)).first()
    return _seen(connection.execute(theirs.filter_by(id=last_shown)).first(), later is not None)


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


def _seen(last: Row | None, more_coming: bool) -> Seen:
    return Seen(last.question, more_coming, epoch_seconds(last.sent_at)) if last else Seen(None, more_coming)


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
