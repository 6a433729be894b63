"""What the company's systems can do: enrol a driver, and report what happened to one. Both are safe to repeat."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.project.settings import Settings
from firsttrip.store import Connection, contacts, inbox
from firsttrip.store.drivers import changing
from firsttrip.store.events import REFUSALS
from firsttrip.store.record import BACKGROUND_CHECK, FIRST_TRIP
from firsttrip.text.phones import normalise_phone
from firsttrip.text.plain import plain


class Conflict(InputError):
    """An event's id has been used for another event."""


class Enrolment(BaseModel, extra="forbid"):
    phone: str = Field(max_length=60)
    name: str | None = Field(default=None, max_length=200, regex=r"^[^\0]*$")
    city: str | None = Field(default=None, max_length=100)


class Event(BaseModel, extra="forbid"):
    """`id` is the caller's own, and makes a repeated call harmless."""

    id: str = Field(regex=r"^[\w.:-]{1,100}$")
    type: Literal[
        "document_approved",
        "document_rejected",
        "background_check_cleared",
        "background_check_failed",
        "approved",
        "not_approved",
        "first_trip",
    ]
    step: str | None = None
    reason: str = Field(default="", max_length=300, regex=r"^[^\0]*$")


@dataclass(frozen=True)
class Enrolled:
    """`result` is enrolled, already enrolled, or opted out, in which case nothing is sent."""

    driver_id: str | None
    result: str


def enrol(connection: Connection, settings: Settings, enrolment: Enrolment, at_once: bool) -> Enrolled:
    """`at_once` is for someone who has just signed up, and so is awake."""
    phone, city = normalise_phone(enrolment.phone, settings.sms.region), _city(settings, enrolment.city)
    known = contacts.find(connection, phone=phone)
    if contacts.is_opted_out(connection, phone):
        return Enrolled(known.driver_id if known else None, "opted out")
    if known:
        return Enrolled(known.driver_id, "already enrolled")
    driver_id = contacts.create(connection, phone, enrolment.name, city)
    inbox.announce(connection, driver_id, f"enrolled:{driver_id}", {"type": "enrolled", "at_once": at_once})
    return Enrolled(driver_id, "enrolled")


def report(connection: Connection, settings: Settings, driver_id: str, event: Event) -> bool:
    """Record the event and queue its message. False when it had been reported before."""
    key, details = f"event:{driver_id}:{event.id}", event.dict(exclude={"id"}) | {"step": _step(settings, event)}
    contacts.find(connection, driver_id=driver_id)  # locked before the driver, as everywhere
    if earlier := inbox.find(connection, key=key):
        if earlier[0].event != details:
            raise Conflict(f"id: {event.id} was used for another event.")
        return False
    accepted = event.type not in REFUSALS
    with changing(connection, driver_id) as driver:
        driver.verify(details["step"], accepted, now(), event.reason)
    inbox.announce(connection, driver_id, key, details)
    return True


def _city(settings: Settings, typed: str | None) -> str | None:
    if not typed or not typed.strip():
        return None
    for key, city in settings.cities.items():
        if plain(typed.split(",")[0]) in map(plain, (key, city.name, *city.aliases)):
            return key
    raise InputError(f"city must be one of {', '.join(settings.cities)}, not {typed!r}.")


def _step(settings: Settings, event: Event) -> str:
    if event.type.startswith("background_check"):
        return BACKGROUND_CHECK
    if event.type.startswith("document"):
        reviewed = [step.id for step in settings.steps if step.kind in ("document", "task") and step.id != FIRST_TRIP]
        if event.step is None or event.step not in reviewed:
            raise InputError(f"step must be one of {', '.join(reviewed)}.")
        if event.type == "document_rejected" and not event.reason.strip():
            raise InputError("reason is needed, so that the driver knows what to mend.")
        return event.step
    for step in settings.steps:
        if step.id == FIRST_TRIP if event.type == "first_trip" else step.kind == "approval":
            return step.id
    raise InputError(f"settings.yml has no step for the event {event.type}.")
