"""Store a text, with an opt-out taking effect as it is stored."""

from dataclasses import dataclass, field
from datetime import datetime

from firsttrip.dialogue.consent import heed_withdrawal
from firsttrip.project.project import Project
from firsttrip.sms import keywords, outgoing
from firsttrip.store import Connection, contacts, inbox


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
    meaning, opted_out = keywords.meaning(text), contacts.is_opted_out(connection, message.phone)
    resumes = meaning == "start" or (meaning == "yes" and opted_out)
    if resumes:
        contacts.set_opted_out(connection, message.phone, False, message.time)
    is_turn = resumes or (not opted_out and meaning in (None, "yes"))
    columns = {"event": {"type": "resumed"} if resumes else None, "status": "pending" if is_turn else "ignored"}
    inbox_id = inbox.add(
        connection,
        contact.driver_id,
        message.sid,
        message.time,
        text=text,
        media=message.media,
        channel="sms",
        **columns,
    )
    if meaning == "stop":
        contacts.opt_out(connection, contact, message.time)
    elif meaning == "stop in words":  # Twilio confirms only its keywords
        if contacts.opt_out(connection, contact, message.time, keep_confirmation=True):
            outgoing.add(connection, project, contact.driver_id, inbox_id, "confirmation", project.wording("opted_out"))
    elif is_turn:
        outgoing.driver_wrote(connection, contact.driver_id)
    if not is_turn and meaning != "reaction":
        heed_withdrawal(connection, project.settings, contact.driver_id, text)
