"""The chat page's side of the store: what a driver sends, and what they are shown."""

from typing import Any

from pydantic import BaseModel, Field, StrictStr
from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.errors import TooMany
from firsttrip.intents.clauses import LONGEST_MESSAGE
from firsttrip.messaging import contacts, history, inbox, outbox, schema
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.record import Driver
from firsttrip.onboarding.settings import Settings
from firsttrip.onboarding.store import load_driver
from firsttrip.onboarding.turn import CITY, PERSON, PHOTO

_MOST_WAITING = 10


class Sent(BaseModel, extra="forbid"):
    """`id` is the page's own, and makes a retry harmless. `seen` is the last message of ours that the page showed."""

    id: str = Field(regex=r"^[\w-]{1,64}$")
    text: StrictStr = Field(default="", max_length=LONGEST_MESSAGE)
    seen: int | None = Field(default=None, ge=0, lt=2**31)


def receive(
    connection: Connection, project: Project, driver_id: str, sent: Sent, media: list[dict[str, str]], stops: bool
) -> None:
    """`stops` says that the words are an opt-out, which counts for a driver who also gets texts."""
    if not contacts.find(connection, driver_id=driver_id):
        contacts.create(connection, None, driver_id=driver_id)
    contact, key = contacts.find(connection, driver_id=driver_id), f"web:{driver_id}:{sent.id}"
    assert contact
    if inbox.has_key(connection, key):
        return
    waiting = select(func.count()).select_from(schema.inbox).filter_by(driver_id=driver_id, status="pending")
    opts_out = stops and contact.phone
    if not opts_out and connection.scalar(waiting.filter_by(channel="web")) >= _MOST_WAITING:
        raise TooMany("Wait for a reply before you send more.")
    row = {"driver_id": driver_id, "key": key, "time": now(), "text": sent.text.replace("\0", ""), "media": media}
    row |= {
        "channel": "web",
        "status": "ignored" if opts_out else "pending",
        "last_shown": _shown(connection, driver_id, sent),
    }
    inbox_id = connection.execute(schema.inbox.insert(), row).inserted_primary_key[0]
    outbox.driver_wrote(connection, driver_id)
    outbox.move_to_page(connection, project, driver_id)
    if opts_out:
        contacts.opt_out(connection, contact, now())
        inbox.heed_withdrawal(connection, project, driver_id, sent.text.replace("\0", ""))
        outbox.add(
            connection, project, driver_id, inbox_id, "confirmation", project.wording("opted_out"), channel="web"
        )


def state(connection: Connection, settings: Settings, driver_id: str) -> dict[str, Any]:
    driver = load_driver(connection, driver_id) or Driver(driver_id, now())
    messages = history.messages(connection, driver_id)
    unanswered = any(message["status"] == "pending" for message in messages)
    for message in messages:
        if message["sender"] == "driver":
            message["id"] = message["id"].removeprefix(f"web:{driver_id}:")
        del message["status"]
    return {
        "company": settings.facts.get("company", ""),
        "messages": messages,
        "steps": history.checklist(driver, settings),
        "with_staff": driver.handed_over,
        "typing": unanswered and not driver.handed_over,
        "quick_replies": [] if unanswered or driver.handed_over else _quick_replies(driver, settings, messages),
    }


def _shown(connection: Connection, driver_id: str, sent: Sent) -> int:
    """A client that does not say is taken to have shown all that went out."""
    went_out = select(func.max(schema.outbox.c.id)).filter_by(driver_id=driver_id)
    newest = connection.scalar(went_out.where(schema.outbox.c.status.in_(outbox.WENT_OUT))) or 0
    return newest if sent.seen is None else sent.seen


def _quick_replies(driver: Driver, settings: Settings, messages: list[dict[str, Any]]) -> list[str]:
    if not messages:
        return ["Hi, let's start"]
    steps = settings.steps_in(driver.city)
    kind = next((step.kind for step in steps if step.id == driver.open_question), driver.open_question)
    if messages[-1]["sender"] == "staff":
        return []
    return {
        CITY: [city.name for city in settings.cities.values()][:8],
        PHOTO: [step.name.capitalize() for step in steps if step.kind == "document"],
        PERSON: ["Yes", "No"],
        "requirement": ["Yes", "No"],
        "consent": ["I agree", "No"],
        "document": ["Yes", "Not yet"],
        "task": ["Yes", "Not yet"],
    }.get(kind or "", ["What is left?", "Talk to a person"])
