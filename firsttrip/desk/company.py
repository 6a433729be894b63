"""What the company's systems can do: enrol a driver, and report what happened to one. Both are safe to repeat."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from firsttrip.clock import now
from firsttrip.desk.accounts import API
from firsttrip.dialogue.conversation import restage
from firsttrip.errors import Conflict, InputError
from firsttrip.project import held_values
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings
from firsttrip.sms import addresses
from firsttrip.store import Connection, audit, contacts, imports, inbox, locks, subscriptions
from firsttrip.store.drivers import changing
from firsttrip.store.events import REFUSALS
from firsttrip.store.imports import Newcomer
from firsttrip.store.record import BACKGROUND_CHECK, FIRST_TRIP
from firsttrip.text.phones import normalise_phone
from firsttrip.text.plain import plain

EventType = Literal[
    "document_approved",
    "document_rejected",
    "background_check_cleared",
    "background_check_failed",
    "approved",
    "not_approved",
    "first_trip",
]

EXTERNAL_ID = r"^[^\s\0](?:[^\0\n]{0,198}[^\s\0])?\Z"

_STATES = (
    "alabama|alaska|arizona|arkansas|california|colorado|connecticut|delaware|florida|georgia|hawaii|idaho|illinois|"
    "indiana|iowa|kansas|kentucky|louisiana|maine|maryland|massachusetts|michigan|minnesota|mississippi|missouri|"
    "montana|nebraska|nevada|new (?:hampshire|jersey|mexico|york)|(?:north|south) (?:carolina|dakota)|ohio|oklahoma|"
    "oregon|pennsylvania|rhode island|tennessee|texas|utah|vermont|(?:west )?virginia|washington|wisconsin|wyoming"
)
_STATE_AND_MORE = rf"(?: (?:[a-z]{{2}}|{_STATES}))?(?: \d{{5}}(?: \d{{4}})?)?(?: usa?)?"


class Enrolment(BaseModel, extra="forbid"):
    phone: str = Field(max_length=60)
    name: str | None = Field(default=None, max_length=200, regex=r"^[^\0]*$")
    city: str | None = Field(default=None, max_length=100)
    values: dict[str, str] = {}
    external_id: str | None = Field(default=None, max_length=200, regex=EXTERNAL_ID)


class Event(BaseModel, extra="forbid"):
    """`id` is the caller's own, and makes a repeated call harmless."""

    id: str = Field(regex=r"^[\w.:-]{1,100}$")
    type: EventType
    step: str | None = None
    reason: str = Field(default="", max_length=300, regex=r"^[^\0]*$")


@dataclass(frozen=True)
class Enrolled:
    """`result` is enrolled, already enrolled, or opted out, in which case nothing is sent."""

    driver_id: str | None
    result: str


def newcomer(settings: Settings, enrolment: Enrolment) -> Newcomer:
    phone = normalise_phone(enrolment.phone, settings.sms.region)
    if not addresses.may_be_texted(phone, settings.sms):
        raise InputError(
            f"{enrolment.phone!r} is a number in {addresses.country(phone)}, which sms.countries lacks. Add it there."
        )
    city, values = city_key(settings, enrolment.city), checked_values(settings, enrolment.values)
    return Newcomer(phone, enrolment.name, city, values, enrolment.external_id)


def set_external_id(connection: Connection, driver_id: str, external_id: str | None) -> None:
    locks.hold(connection, f"external {external_id}")
    if external_id and (other := contacts.find(connection, external_id=external_id)) and other.driver_id != driver_id:
        raise Conflict(f"external_id: the driver {other.driver_id} has it. Take it from that one first.")
    contacts.update(connection, driver_id, external_id=external_id)


def checked_values(settings: Settings, given: Mapping[str, str]) -> dict[str, str]:
    steps, today = {step.id: step for step in settings.steps if step.holds_value}, now().date()
    if unknown := [name for name in given if name not in steps]:
        raise InputError(f"values: {unknown[0][:40]!r} is no step that holds a value. Use an id from settings.yml.")
    return {name: held_values.typed(steps[name], value, settings.sms.region, today) for name, value in given.items()}


def enrol(connection: Connection, settings: Settings, enrolment: Enrolment) -> Enrolled:
    """Someone who has just signed up is awake, so their first text goes at once."""
    person = newcomer(settings, enrolment)
    locks.hold(connection, person.phone)
    known = contacts.find(connection, phone=person.phone)
    if known and person.external_id and known.external_id not in (None, person.external_id):
        raise Conflict(f"external_id: that number's driver, {known.driver_id}, has another. Change it with PATCH.")
    if known and person.external_id:
        set_external_id(connection, known.driver_id, person.external_id)
    if subscriptions.is_opted_out(connection, person.phone):
        return Enrolled(known.driver_id if known else None, "opted out")
    if known and not imports.never_texted(connection, [known.driver_id]):
        return Enrolled(known.driver_id, "already enrolled")
    if known:
        imports.leave_out(connection, known.driver_id)
    driver_id = known.driver_id if known else contacts.create(connection, person.phone, person.name, person.city)
    if person.external_id:
        set_external_id(connection, driver_id, person.external_id)
    imports.add_values(connection, [replace(person, driver_id=driver_id)])
    key = f"enrolled{' again' if known else ''}:{driver_id}"
    inbox.announce(connection, driver_id, key, {"type": "enrolled", "at_once": True})
    return Enrolled(driver_id, "enrolled")


def report(connection: Connection, project: Project, driver_id: str, event: Event) -> bool:
    """Record the event and queue its message. False when it had been reported before."""
    key, details = (
        f"event:{driver_id}:{event.id}",
        event.dict(exclude={"id"}) | {"step": step_of(project.settings, event)},
    )
    contacts.find(connection, driver_id=driver_id)  # locked before the driver, as everywhere
    if earlier := inbox.find(connection, key=key):
        if earlier[0].event != details:
            raise Conflict(f"id: {event.id} was used for another event. Give this one an id of its own.")
        return False
    accepted = event.type not in REFUSALS
    with changing(connection, driver_id, project.settings) as driver:
        driver.verify(details["step"], accepted, now(), event.reason)
        restage(project, driver)
    about = f"{details['step'].replace('_', ' ')}. {event.reason}".strip(" .")
    audit.add(connection, API, "approved" if accepted else "rejected", driver_id, about)
    inbox.announce(connection, driver_id, key, details)
    return True


def city_key(settings: Settings, typed: str | None) -> str | None:
    if not typed or not typed.strip() or not settings.has_cities:
        return None
    for key, city in settings.cities.items():
        names = "|".join(re.escape(plain(name)) for name in (key, city.name, *city.aliases))
        if re.fullmatch(f"(?:{names}){_STATE_AND_MORE}", plain(typed.split(",")[0])):
            return key
    raise InputError(f"city must be one of {', '.join(settings.cities)}, not {typed!r}.")


def step_of(settings: Settings, event: Event) -> str:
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
    raise InputError(f"settings.yml has no step for the event {event.type}. Add one, or do not report it.")
