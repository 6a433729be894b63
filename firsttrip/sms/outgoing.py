"""When a message may go out, on which channel, and what follows from its outcome."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from firsttrip.clock import now
from firsttrip.project.project import Project
from firsttrip.sms.quiet_hours import next_waking_time
from firsttrip.store import Connection, contacts, inbox, outbox
from firsttrip.store.contacts import Contact
from firsttrip.store.drivers import city_of, reminder_of
from firsttrip.store.outbox import WENT_OUT, Outgoing

QUOTABLE = 20  # how many of our last texts a driver may quote

_OPTED_OUT = "21610"  # Twilio's error code
_FINAL = {"delivered": "delivered", "undelivered": "failed", "failed": "failed", "canceled": "failed"}


def add(
    connection: Connection, project: Project, driver_id: str, inbox_id: int, kind: str, text: str, **columns: Any
) -> None:
    row = {"driver_id": driver_id, "inbox_id": inbox_id, "kind": kind, "text": text, "status": "queued", **columns}
    row_id = outbox.add(connection, **row)
    if (row.get("channel"), row["status"]) == ("web", "queued"):
        show_on_page(connection, project, row_id)


def show_on_page(connection: Connection, project: Project, row_id: int) -> None:
    outbox.update(connection, {"channel": "web", "body": outbox.find(connection, id=row_id)[0].text}, id=row_id)
    record_outcome(connection, project, row_id, None, "delivered", "", now())


def confirm_opt_out(
    connection: Connection, project: Project, contact: Contact, inbox_id: int, time: datetime, channel: str
) -> None:
    """Twilio confirms only its own keywords. By SMS, we may confirm once."""
    if contacts.opt_out(connection, contact, time, keep_confirmation=True) or channel == "web":
        add(
            connection,
            project,
            contact.driver_id,
            inbox_id,
            "confirmation",
            project.wording("opted_out"),
            channel=channel,
        )


def channel_for(connection: Connection, contact: Contact) -> str:
    """For a message that nobody has just asked for: SMS, which the page shows too, unless only the page is left."""
    opted_out = contacts.is_opted_out(connection, contact.phone)
    only_page = opted_out and inbox.find(connection, 1, driver_id=contact.driver_id, channel="web")
    return "web" if not contact.phone or only_page else "sms"


def driver_wrote(connection: Connection, driver_id: str) -> None:
    """A reply cancels nudges, and shows that the driver is awake for whatever else was held."""
    clear_the_way(connection, driver_id)
    contacts.update(connection, driver_id, nudge_at=None, nudges=0)


def clear_the_way(connection: Connection, driver_id: str) -> None:
    """A driver's texts go in order, so none may wait for the morning ahead of one that goes at once."""
    queued: dict[str, Any] = {"driver_id": driver_id, "status": "queued"}
    outbox.update(connection, {"status": "cancelled"}, kind=("nudge", "confirmation"), **queued)
    outbox.update(connection, {"kind": "reply", "due_at": now()}, kind="notice", **queued)


def claim(connection: Connection, project: Project) -> tuple[Outgoing, str] | None:
    """Mark the next text that may go as sending, and give it with its number."""
    for text in outbox.due(connection):
        contact = contacts.find(connection, driver_id=text.driver_id)
        phone = contact.phone if contact else None
        if not phone or (text.kind != "confirmation" and contacts.is_opted_out(connection, phone)):
            outbox.update(connection, {"status": "cancelled"}, id=text.id, status="queued")
        elif (due_at := _allowed_at(connection, project, text, phone)) > now():
            outbox.update(connection, {"due_at": due_at}, id=text.id, status="queued")
        else:
            changes: dict[str, Any] = {"status": "sending", "started_at": now(), "attempts": text.attempts + 1}
            changes["body"] = _body(connection, project, text)
            if outbox.update(connection, changes, id=text.id, status="queued"):
                return replace(text, **changes), phone
    return None


def record_outcome(
    connection: Connection, project: Project, row_id: int, sid: str | None, status: str, error: str, time: datetime
) -> None:
    """Twilio's word on a text, from a send, its list or a callback. These come in any order, and more than once."""
    found = outbox.find(connection, id=row_id)
    if not found or not (contact := contacts.find(connection, driver_id=found[0].driver_id)):
        return
    text, status = outbox.find(connection, id=row_id)[0], _FINAL.get(status, "sent")  # again, under the contact's lock
    if text.status in _FINAL.values():
        return
    changes = {"status": status, "sid": sid, "error": error or None, "sent_at": min(text.sent_at or time, time)}
    outbox.update(connection, changes, id=row_id)
    if error == _OPTED_OUT:
        contacts.opt_out(connection, contact, text.started_at or time)
    elif status == "failed" or not text.sent_at:
        waits = project.settings.sms.nudge_after_hours[contact.nudges :]
        reachable = contact.phone and status != "failed" and not contacts.is_opted_out(connection, contact.phone)
        usual, promised = time + timedelta(hours=waits[0]) if waits else None, reminder_of(connection, text.driver_id)
        nudge_at = promised if promised and promised > time else usual
        contacts.update(connection, contact.driver_id, nudge_at=nudge_at if text.awaits_driver and reachable else None)


def _allowed_at(connection: Connection, project: Project, text: Outgoing, phone: str) -> datetime:
    if text.kind not in ("notice", "nudge"):
        return text.due_at
    return next_waking_time(project.settings, phone, city_of(connection, text.driver_id), now())


def _body(connection: Connection, project: Project, text: Outgoing) -> str:
    """The first text to reach a driver says who sends it, and how to stop."""
    kinds = ("reply", "notice", "nudge", "staff")
    earlier = outbox.find(connection, 1, driver_id=text.driver_id, channel="sms", status=WENT_OUT, kind=kinds)
    return text.text if earlier or text.kind == "confirmation" else f"{project.wording('sms_notice')} {text.text}"
