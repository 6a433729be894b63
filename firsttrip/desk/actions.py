"""What staff do to a conversation: take it over, write in it, and decide on documents."""

import uuid

from pydantic import BaseModel, Field, StrictStr

from firsttrip.clock import now
from firsttrip.desk import company
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.sms import outcomes, outgoing
from firsttrip.store import Connection, contacts, inbox, outbox, subscriptions
from firsttrip.store.drivers import changing
from firsttrip.store.events import NUDGE


class Note(BaseModel, extra="forbid"):
    text: StrictStr = Field(max_length=1500, regex=r"^[^\0]*[^\s\0][^\0]*$")


class StaffMessage(Note):
    """`id` is the page's own, and makes a retry harmless."""

    id: str = Field(regex=r"^[\w-]{1,64}$")


class Resend(BaseModel, extra="forbid"):
    message: int = Field(ge=0, lt=2**31)


class Decision(company.Event):
    """`photos` is how many the driver had sent when staff looked, and `photo` which of them to file under the step."""

    photos: int
    photo: int | None = Field(default=None, ge=0)


def take_over(connection: Connection, project: Project, driver_id: str) -> None:
    with changing(connection, driver_id) as driver:
        driver.handed_over = True
    outbox.update(connection, {"status": "cancelled"}, driver_id=driver_id, status="queued", kind="nudge")
    for entry in inbox.find(connection, driver_id=driver_id, status="pending"):
        if entry.event == NUDGE:
            inbox.mark(connection, entry, "ignored")


def hand_back(connection: Connection, project: Project, driver_id: str) -> None:
    with changing(connection, driver_id) as driver:
        if not driver.handed_over:
            return
        driver.handed_over, driver.person_requested_at, driver.stuck_at = False, None, None
        driver.open_question, driver.unclear_answers = None, 0
    outbox.cancel_replies_to_texts(connection, driver_id)  # held since before the take-over, they may be untrue now
    waiting = inbox.find(connection, driver_id=driver_id, status="pending")
    if not any(entry.event for entry in waiting):  # an event that has waited asks the next question itself
        inbox.announce(connection, driver_id, f"handed back:{uuid.uuid4().hex}", {"type": "resumed"})


def mark_handled(connection: Connection, project: Project, driver_id: str) -> None:
    """Take the driver out of the queue, but for photos that are filed under a step, which need a decision."""
    with changing(connection, driver_id) as driver:
        driver.person_requested_at = driver.stuck_at = None
        for photo in driver.photos:
            photo.reviewed |= photo.step is None
        for alert in driver.alerts:
            alert.handled = True
    outbox.update(connection, {"handled": True}, driver_id=driver_id, status=("failed", "unsettled"))
    for entry in inbox.find(connection, driver_id=driver_id, status="failed"):
        inbox.mark(connection, entry, "done")


def send(connection: Connection, project: Project, driver_id: str, message: StaffMessage) -> None:
    contact, key = contacts.find(connection, driver_id=driver_id), f"staff:{driver_id}:{message.id}"
    assert contact
    if inbox.find(connection, key=key):
        return
    channel = outgoing.channel_for(connection, contact)
    if channel == "sms" and subscriptions.is_opted_out(connection, contact.phone):
        raise InputError("This driver has opted out, and cannot be texted.")
    outgoing.clear_the_way(connection, driver_id)
    inbox_id = inbox.announce(connection, driver_id, key, {"type": "staff"}, "done")
    outgoing.add(
        connection, project, driver_id, inbox_id, "staff", message.text.strip(), channel=channel, question="staff"
    )


def resend(connection: Connection, project: Project, driver_id: str, wanted: Resend) -> str:
    if not (found := outbox.find(connection, driver_id=driver_id, id=wanted.message)):
        raise InputError("This driver has no such text.")
    outcomes.resend(connection, found[0])
    return "The text is queued again."


def decide(connection: Connection, project: Project, driver_id: str, decision: Decision) -> None:
    event = company.Event(**decision.dict(exclude={"photos", "photo"}))
    with changing(connection, driver_id) as driver:
        if len(driver.photos) != decision.photos:
            raise company.Conflict("The driver has just sent another photo. Look at that first.")
        if decision.photo is not None and decision.photo < len(driver.photos) and event.type.startswith("document"):
            driver.refile(driver.photos[decision.photo], event.step, now())
        consent = next((step for step in project.settings.steps_in(driver.city) if step.kind == "consent"), None)
        if consent and not driver.is_done(consent) and event.type in ("approved", "background_check_cleared"):
            raise InputError("This driver has not consented to a background check.")
    company.report(connection, project.settings, driver_id, event)
