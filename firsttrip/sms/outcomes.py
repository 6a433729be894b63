"""What follows from Twilio's word on a text."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.sms import disclosure, failures, pausing
from firsttrip.store import Connection, contacts, inbox, outbox, outgoing_events, pauses, subscriptions
from firsttrip.store.contacts import Contact
from firsttrip.store.drivers import reminder_of
from firsttrip.store.outbox import Outgoing
from firsttrip.store.retention import ERASED

_FINAL = {"delivered": "delivered", "undelivered": "failed", "failed": "failed", "canceled": "failed"}
_ALONE_AFTER = 4  # attempts


@dataclass(frozen=True)
class Report:
    """From a send, Twilio's list or a callback. These come in any order, and more than once."""

    row_id: int
    sid: str | None
    status: str
    error: str
    time: datetime


def record(connection: Connection, project: Project, report: Report) -> None:
    found = outbox.find(connection, id=report.row_id)
    if not found or not (contact := contacts.find(connection, driver_id=found[0].driver_id)):
        return
    found, status = outbox.find(connection, id=report.row_id), _FINAL.get(report.status, "sent")  # now under the lock
    if not found or found[0].status in _FINAL.values() or (report.sid and inbox.is_known(connection, report.sid)):
        return
    text, failure = found[0], failures.of(report.error) if status == "failed" else None
    if failure and failure.of == "account":
        _wait_for_the_account(connection, project, text, report)
        return
    changes: dict[str, object] = {"status": status, "sid": report.sid, "error": report.error or None}
    changes |= {"sent_at": min(text.sent_at or report.time, report.time), "due_at": next_look(text, report.time)}
    outbox.update(connection, changes, id=text.id)
    if text.started_at and report.sid and not failure:
        pausing.text_went(connection, text.started_at, status == "delivered")
    if report.error == failures.OPTED_OUT:
        contacts.opt_out(connection, contact, text.started_at or report.time)
    elif failure and failure.of == "recipient" and not failure.passes:
        contacts.update(connection, contact.driver_id, nudge_at=None)
    elif not text.sent_at:
        _plan_nudge(connection, project, contact, text.awaits_driver, report.time)
    if failure and report.error != failures.OPTED_OUT:
        outgoing_events.add(connection, text.driver_id, [("person.needed", {"reason": "not_delivered"})])
    if failure and text.discloses:
        disclosure.take_back(connection, project, text)


def next_look(text: Outgoing, time: datetime) -> datetime:
    """When to ask Twilio about a text that has no report. Consent rests on a disclosure, so that is soon."""
    age = time - (text.sent_at or time)
    if text.discloses and age < timedelta(hours=1):
        return time
    return time + (max(4 * age, timedelta(seconds=30)) if age < timedelta(days=3) else timedelta(days=36_500))


def resend(connection: Connection, text: Outgoing) -> None:
    """Queue a failed text again, with the rest of its turn that was held back."""
    contact = contacts.find(connection, driver_id=text.driver_id)
    if not contact or subscriptions.is_opted_out(connection, contact.phone):
        raise InputError(
            "This driver has opted out, and cannot be texted. Reach them another way, or wait until they send START."
        )
    if not outbox.find(connection, id=text.id, status=("failed", "unsettled")):
        raise InputError(
            "That text has not failed, or has been queued again already. Reload the page to see how it stands."
        )
    if text.text == ERASED:
        raise InputError("That text has been erased for its age. Write the driver a new message.")
    _queue_again(connection, text, text.sid, error=None, due_at=now(), attempts=0, handled=False)
    outbox.update(connection, {"status": "queued"}, inbox_id=text.inbox_id, status="cancelled")


def _wait_for_the_account(connection: Connection, project: Project, text: Outgoing, report: Report) -> None:
    """A text that keeps failing while others go, as at one carrier, pauses nothing."""
    if text.attempts <= _ALONE_AFTER or pauses.current(connection):
        pausing.begin(connection, report.error, by_report=bool(report.sid))
    # For longer than the pause, so that it is not the only one ever tried.
    due_at = now() + 1.5 * pausing.wait_after(max(text.attempts - 1, 0))
    _queue_again(connection, text, report.sid, error=report.error, due_at=due_at)
    if text.discloses:
        disclosure.drop_unfounded_consent(connection, project, text.driver_id)


def _queue_again(connection: Connection, text: Outgoing, sid: str | None, **columns: object) -> None:
    if sid:
        inbox.remember(connection, sid)
    outbox.update(connection, {"status": "queued", "sid": None, "sent_at": None, **columns}, id=text.id)
    contacts.update(connection, text.driver_id, nudge_at=None)


def _plan_nudge(connection: Connection, project: Project, contact: Contact, is_awaited: bool, time: datetime) -> None:
    waits, promised = (
        project.settings.sms.nudge_after_hours[contact.nudges :],
        reminder_of(connection, contact.driver_id),
    )
    usual = time + timedelta(hours=waits[0]) if waits else None
    nudge_at = promised if promised and promised > time else usual
    reachable = contact.phone and not subscriptions.is_opted_out(connection, contact.phone)
    contacts.update(connection, contact.driver_id, nudge_at=nudge_at if is_awaited and reachable else None)
