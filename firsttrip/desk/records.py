"""Drivers' records as the company's systems find, read and set them."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt, StrictStr, validator

from firsttrip.clock import in_utc, iso, now
from firsttrip.desk import company, corrections
from firsttrip.desk.accounts import API
from firsttrip.errors import Conflict, InputError, NoSuchThing
from firsttrip.project import held_values
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings
from firsttrip.project.steps import Step
from firsttrip.store import Connection, audit, contacts, listing, subscriptions
from firsttrip.store.contacts import Contact
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.listing import Listed
from firsttrip.store.record import FROM_COMPANY, WITHDREW, Alert, Answer, Driver
from firsttrip.text.phones import normalise_phone
from firsttrip.text.plain import searchable
from firsttrip.web import history, visitors

_TEXT = r"^[^\0]{1,200}$"
_PLACE = "%Y%m%d%H%M%S%f"


class DriverQuery(BaseModel, extra="forbid"):
    phone: str | None = Field(default=None, regex=_TEXT)
    external_id: str | None = Field(default=None, regex=_TEXT)
    city: str | None = Field(default=None, regex=_TEXT)
    stage: str | None = Field(default=None, regex=_TEXT)
    handed_over: bool | None = None
    created_since: datetime | None = None
    active_since: datetime | None = None
    after: str | None = Field(default=None, regex=_TEXT)
    limit: int = Field(default=100, ge=1, le=500)

    _in_utc = validator("created_since", "active_since", allow_reuse=True)(in_utc)


class Details(BaseModel, extra="forbid"):
    """A null takes one away."""

    name: StrictStr | None = Field(default=None, regex=_TEXT)
    external_id: str | None = Field(default=None, max_length=200, regex=company.EXTERNAL_ID)


class StepChange(BaseModel, extra="forbid"):
    """A step that holds a value takes `value`, and any other `answer`. A null takes it away."""

    answer: Literal["yes", "no"] | None = None
    value: StrictStr | StrictInt | StrictFloat | None = None
    tell_driver: StrictBool = False


def find_contact(connection: Connection, driver_id: str) -> Contact:
    if not driver_id.isalnum() or not (contact := contacts.find(connection, driver_id=driver_id)):
        raise NoSuchThing("There is no such driver. Search for them by number to find their id.")
    return contact


def listed(connection: Connection, settings: Settings, query: DriverQuery) -> dict[str, Any]:
    """A page of them, the earliest sign-up first. `next` is the `after` of the next page, if there is one."""
    wanted = query.dict(exclude={"limit"}, exclude_none=True)
    stages = ["city", *(step.id for step in settings.steps), "finished", "refused"]
    if query.stage not in (None, *stages):
        raise InputError(f"stage must be one of {', '.join(stages)}.")
    if query.phone:
        wanted["phone"] = normalise_phone(query.phone.replace(" ", "+", query.phone[0] == " "), settings.sms.region)
    if query.city:
        wanted["city"] = company.city_key(settings, query.city) or query.city
    if query.after:
        wanted["after"] = _place(query.after)
    if query.external_id and not contacts.find(connection, external_id=query.external_id):
        wanted["driver_id"] = visitors.own_id(wanted.pop("external_id"))  # one whom the company's site signed in
    found = listing.page(connection, query.limit + 1, **wanted)
    page = found[: query.limit]
    out = subscriptions.opted_out_among(connection, [each.phone for each in page if each.phone])
    following = f"{page[-1].created_at:{_PLACE}}_{page[-1].driver_id}" if len(found) > len(page) else None
    return {"drivers": [_summary(settings, each, each.phone in out) for each in page], "next": following}


def describe(connection: Connection, settings: Settings, driver_id: str) -> dict[str, Any]:
    contact, found = find_contact(connection, driver_id), _driver(connection, driver_id)
    opted_out = subscriptions.is_opted_out(connection, contact.phone)
    return _summary(settings, listing.page(connection, 1, driver_id=driver_id)[0], opted_out) | {
        "steps": {step.id: found.state(step) for step in found.steps(settings)},
        "values": {step.id: held_values.for_json(step, value) for step, value in found.values(settings).items()},
        "photos": [{"step": photo.step, "url": photo.url} for photo in found.photos],
    }


def transcript(connection: Connection, driver_id: str) -> list[dict[str, Any]]:
    find_contact(connection, driver_id)
    return [
        {name: getattr(message, name) for name in ("sender", "text", "time", "channel", "status")}
        | {"id": str(message.id), "documents": [photo.number for photo in message.photos]}
        for message in history.messages(connection, _driver(connection, driver_id), unsent_too=True, most=None)
    ]


def set_details(connection: Connection, driver_id: str, details: Details) -> None:
    find_contact(connection, driver_id)
    if "name" in details.__fields_set__:
        contacts.update(connection, driver_id, name=details.name, search=searchable(details.name or ""))
    if "external_id" in details.__fields_set__:
        company.set_external_id(connection, driver_id, details.external_id)


def set_step(connection: Connection, project: Project, driver_id: str, step_id: str, change: StepChange) -> None:
    """It counts as the driver's own word. Setting what stands already changes nothing."""
    find_contact(connection, driver_id)
    if not (step := next((step for step in project.settings.steps if step.id == step_id), None)):
        raise NoSuchThing(
            f"There is no such step. Name one of these: {', '.join(step.id for step in project.settings.steps)}."
        )
    answer = _as_answer(project.settings, step, change)
    with changing(connection, driver_id, project.settings) as driver:
        state = driver.state(step)
        if (answer.value, answer.held) == (driver.said(step), driver.value(step)) and state != "rejected":
            return
        if state == "verified":
            raise Conflict(f"{step.id} has been verified. To overturn that, undo it at the desk.")
        if (step.kind, state) == ("consent", "yes"):
            driver.alerts.append(Alert(WITHDREW, answer.time, step.id))
        notice = corrections.record(project, driver, answer)
    audit.add(connection, API, "set a step", driver_id, f"{step.name} is {answer.held or answer.value or 'nothing'}")
    if change.tell_driver:
        corrections.tell(connection, driver_id, notice)


def _as_answer(settings: Settings, step: Step, change: StepChange) -> Answer:
    needed = "value" if step.holds_value else "answer"
    if change.__fields_set__ - {"tell_driver"} != {needed}:
        raise InputError(f"{step.id} takes {needed}, and nothing beside it but tell_driver.")
    if step.kind == "approval":
        raise InputError("Report an approved or a not_approved event to decide on a driver.")
    if (step.kind, change.answer) == ("consent", "yes"):
        raise InputError("Only the driver can give consent, with the words I AGREE. Ask them to send those words.")
    if change.value is None:
        return Answer(step.id, change.answer, now(), FROM_COMPANY)
    held = company.checked_values(settings, {step.id: str(change.value)})[step.id]
    return Answer(step.id, "yes", now(), FROM_COMPANY, held=held)


def _driver(connection: Connection, driver_id: str) -> Driver:
    driver = load_driver(connection, driver_id)
    assert driver
    return driver


def _summary(settings: Settings, driver: Listed, opted_out: bool) -> dict[str, Any]:
    times = {"created_at": iso(driver.created_at), "last_turn_at": driver.last_turn_at and iso(driver.last_turn_at)}
    return asdict(driver) | times | {"city": driver.city if settings.has_cities else None, "opted_out": opted_out}


def _place(after: str) -> tuple[datetime, str]:
    time, _, driver_id = after.partition("_")
    try:
        return datetime.strptime(time, _PLACE), driver_id
    except ValueError as error:
        raise InputError("after must be the `next` of the page before.") from error
