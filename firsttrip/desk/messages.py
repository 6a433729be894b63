"""Texts from the company's systems. They pass through the inbox, so that they keep their place among its events."""

import hashlib

from firsttrip.desk.accounts import API
from firsttrip.desk.actions import StaffMessage
from firsttrip.desk.records import find_contact
from firsttrip.errors import Conflict, InputError
from firsttrip.project.project import Project
from firsttrip.sms import outgoing
from firsttrip.store import Connection, audit, inbox, subscriptions
from firsttrip.store.contacts import Contact
from firsttrip.store.events import MESSAGE
from firsttrip.store.inbox import Incoming
from firsttrip.store.outbox import Outgoing

_NO_STEPS_QUESTION = "staff"  # a yes after such a text answers no step


def accept(connection: Connection, driver_id: str, message: StaffMessage) -> bool:
    """False when it had been accepted before."""
    contact, key, text = find_contact(connection, driver_id), f"message:{driver_id}:{message.id}", message.text.strip()
    digest = hashlib.sha256(text.encode()).hexdigest()
    if earlier := inbox.find(connection, key=key):
        if (earlier[0].event or {}).get("digest") != digest:
            raise Conflict(f"id: {message.id} was used for another message. Give this one an id of its own.")
        return False
    if outgoing.channel_for(connection, contact) == "sms" and subscriptions.is_opted_out(connection, contact.phone):
        raise InputError(
            "This driver has opted out, and cannot be texted until they send START. Reach them another way."
        )
    inbox.announce(connection, driver_id, key, {"type": MESSAGE, "digest": digest, "text": text})
    audit.add(connection, API, "wrote to the driver", driver_id, text)
    return True


def put_in_outbox(connection: Connection, project: Project, contact: Contact, row: Incoming) -> None:
    """It keeps to quiet hours, and the nudges go on. Its words leave the inbox, where age would not erase them."""
    event = dict(row.event or {})
    text, standing = event.pop("text"), outgoing.standing_question(connection, row.driver_id)
    inbox.mark(connection, row, "done")
    inbox.set_event(connection, row, event)
    columns = {"channel": outgoing.channel_for(connection, contact), "priority": row.priority}
    kind = outgoing.kind_of_news(connection, row.driver_id)
    outgoing.add(
        connection, project, row.driver_id, row.id, kind, text, **columns | standing | {"question": _NO_STEPS_QUESTION}
    )


def is_from_company(text: Outgoing) -> bool:
    return text.question == _NO_STEPS_QUESTION and text.kind != "staff"
