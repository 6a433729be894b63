"""What staff do to a conversation: take it over, assign it, write in it, and leave notes."""

import uuid

from pydantic import BaseModel, Field, StrictStr

from firsttrip.desk import trail
from firsttrip.desk.trail import Done
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.sms import outcomes, outgoing
from firsttrip.store import Connection, contacts, inbox, outbox, staff, subscriptions
from firsttrip.store.drivers import changing
from firsttrip.store.events import NUDGE


class Note(BaseModel, extra="forbid"):
    text: StrictStr = Field(max_length=1400, regex=r"^[^\0]*[^\s\0][^\0]*$")


class StaffMessage(Note):
    """`id` is the page's own, and makes a retry harmless."""

    id: str = Field(regex=r"^[\w-]{1,64}$")


class Resend(BaseModel, extra="forbid"):
    message: int = Field(ge=0, lt=2**31)


class Assignment(BaseModel, extra="forbid"):
    to: StrictStr | None = Field(regex=r"^[^\0]{1,100}$")


class Read(BaseModel, extra="forbid"):
    """`message` is the last of the driver's that the page showed."""

    message: StrictStr


def take_over(connection: Connection, project: Project, driver_id: str) -> Done | None:
    with changing(connection, driver_id) as driver:
        if driver.handed_over:
            return None
        driver.handed_over = True
    outbox.update(connection, {"status": "cancelled"}, driver_id=driver_id, status="queued", kind="nudge")
    for entry in inbox.find(connection, driver_id=driver_id, status="pending"):
        if entry.event == NUDGE:
            inbox.mark(connection, entry, "ignored")
    return Done("took the conversation over")


def hand_back(connection: Connection, project: Project, driver_id: str) -> Done | None:
    with changing(connection, driver_id) as driver:
        if not driver.handed_over:
            return None
        driver.handed_over, driver.person_requested_at, driver.stuck_at = False, None, None
        driver.open_question, driver.unclear_answers = None, 0
    outbox.cancel_replies_to_texts(connection, driver_id)  # held since before the take-over, they may be untrue now
    waiting = inbox.find(connection, driver_id=driver_id, status="pending")
    events = {entry.event["type"] for entry in waiting if entry.event}
    if not events & {"resumed", "enrolled"}:
        resumed = {"type": "resumed", "after_events": bool(events)}
        inbox.announce(connection, driver_id, f"handed back:{uuid.uuid4().hex}", resumed)
    return Done("handed the conversation back")


def mark_handled(connection: Connection, project: Project, driver_id: str) -> Done:
    """Take the driver out of the queue, but for what needs a decision."""
    with changing(connection, driver_id) as driver:
        driver.person_requested_at = driver.stuck_at = None
        for alert in driver.alerts:
            alert.handled = True
    outbox.update(connection, {"handled": True}, driver_id=driver_id, status=("failed", "unsettled"))
    for entry in inbox.find(connection, driver_id=driver_id, status="failed"):
        inbox.mark(connection, entry, "done")
    has_photos = not all(photo.reviewed for photo in driver.photos)
    return Done("marked it handled", result="A photo still waits for a decision." if has_photos else "")


def mark_read(connection: Connection, project: Project, driver_id: str, read: Read) -> None:
    theirs = (entry.key for entry in inbox.find(connection, 50, driver_id=driver_id) if entry.text is not None)
    if next(theirs, read.message) == read.message:
        contacts.update(connection, driver_id, unread_since=None)


def assign(connection: Connection, project: Project, driver_id: str, assignment: Assignment) -> Done:
    if assignment.to and not staff.find(connection, name=assignment.to, disabled=False):
        raise InputError(
            f"{assignment.to} has no account in use. "
            "Choose another colleague, or let them in with `firsttrip staff enable` or `firsttrip staff add`."
        )
    contacts.update(connection, driver_id, assignee=assignment.to)
    return Done("assigned the conversation", assignment.to or "nobody")


def leave_note(connection: Connection, project: Project, driver_id: str, note: Note) -> Done:
    """It is kept in the trail alone, from where nothing is sent."""
    return Done(trail.NOTED, note.text.strip())


def send(connection: Connection, project: Project, driver_id: str, message: StaffMessage) -> Done | None:
    contact, key = contacts.find(connection, driver_id=driver_id), f"staff:{driver_id}:{message.id}"
    assert contact
    if inbox.find(connection, key=key):
        return None
    channel, text = outgoing.channel_for(connection, contact), message.text.strip()
    if channel == "sms" and subscriptions.is_opted_out(connection, contact.phone):
        raise InputError(
            "This driver has opted out, and cannot be texted. Reach them another way, or wait until they send START."
        )
    outgoing.clear_the_way(connection, driver_id)
    inbox_id = inbox.announce(connection, driver_id, key, {"type": "staff"}, "done")
    outgoing.add(connection, project, driver_id, inbox_id, "staff", text, channel=channel, question="staff")
    return Done("wrote to the driver", text)


def resend(connection: Connection, project: Project, driver_id: str, wanted: Resend) -> Done:
    if not (found := outbox.find(connection, driver_id=driver_id, id=wanted.message)):
        raise InputError("This driver has no such text. Reload the page, and choose the text again.")
    outcomes.resend(connection, found[0])
    return Done("sent a text again", found[0].text, "The text is queued again.")
