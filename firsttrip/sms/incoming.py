"""Store a text, with an opt-out taking effect as it is stored."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from firsttrip.project.project import Project
from firsttrip.sms import keywords, outgoing
from firsttrip.store import Connection, contacts, inbox, outbox


@dataclass(frozen=True)
class Text:
    sid: str
    phone: str
    text: str
    time: datetime
    media: list[dict[str, str]] = field(default_factory=list)


def receive(connection: Connection, project: Project, message: Text) -> None:
    if inbox.is_known(connection, message.sid):
        return
    inbox.remember(connection, message.sid)
    if not contacts.find(connection, phone=message.phone):
        contacts.create(connection, message.phone)
    contact, text = contacts.find(connection, phone=message.phone), message.text.replace("\0", "")
    assert contact
    sent = outbox.find(connection, outgoing.QUOTABLE, driver_id=contact.driver_id)
    meaning = keywords.meaning(text, project.settings.facts.get("company", ""), [each.body or "" for each in sent])
    opted_out = contacts.is_opted_out(connection, message.phone)
    told_only_start = next((each.kind for each in sent if each.status != "cancelled"), None) == "confirmation"
    resumes = meaning == "start" or (meaning == "yes" and opted_out and not told_only_start)
    if resumes:
        contacts.set_opted_out(connection, message.phone, False, message.time)
    # After an opt-out a text is still read, though not answered: it may withdraw consent, or need a person.
    is_turn = resumes or meaning in (None, "yes")
    columns: dict[str, Any] = {
        "event": {"type": "resumed"} if resumes else None,
        "status": "pending" if is_turn else "ignored",
    }
    columns |= {"text": text, "media": message.media, "channel": "sms"}
    inbox_id = inbox.add(connection, contact.driver_id, message.sid, message.time, **columns)
    if meaning == "stop":
        contacts.opt_out(connection, contact, message.time)
    elif meaning == "stop in words":
        outgoing.confirm_opt_out(connection, project, contact, inbox_id, message.time, "sms")
    elif resumes or (is_turn and not opted_out):
        outgoing.driver_wrote(connection, contact.driver_id)
