"""Staff's decisions on photos, steps and applications, and taking one back."""

from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from firsttrip.clock import now
from firsttrip.desk import company
from firsttrip.desk.trail import Done
from firsttrip.dialogue.conversation import restage
from firsttrip.errors import Conflict, InputError
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings
from firsttrip.store import Connection, inbox, outbox
from firsttrip.store.drivers import changing
from firsttrip.store.events import REFUSALS
from firsttrip.store.record import BACKGROUND_CHECK, BY_PHOTO, FIRST_TRIP, Answer, Driver, Photo

_DISMISSED = "photo_dismissed"
_VERDICTS = {"document_approved": "approved", "document_rejected": "rejected", _DISMISSED: "dismissed"}
_CHANGED = "The driver's photos have just changed. Look at them first."


class Decision(company.Event):
    """`photos` is how many the driver had sent when staff looked, and `photo` which of them is decided on."""

    type: company.EventType | Literal["photo_dismissed"]  # type: ignore[assignment]
    photos: int
    photo: int | None = Field(default=None, ge=0)


class Undoing(BaseModel, extra="forbid"):
    """Of the last decision on a step, or of the verdict on a photo."""

    id: str = Field(regex=r"^[\w-]{1,64}$")
    step: str | None = None
    photo: int | None = Field(default=None, ge=0)
    photos: int


def is_for_admins(settings: Settings, wanted: Decision | Undoing) -> bool:
    """All that approves or refuses a driver, and not one of their documents."""
    if isinstance(wanted, Decision):
        return wanted.type not in _VERDICTS
    approvals = [step.id for step in settings.steps if step.kind == "approval"]
    return wanted.photo is None and wanted.step in (*approvals, BACKGROUND_CHECK, FIRST_TRIP)


def decide(connection: Connection, project: Project, driver_id: str, decision: Decision) -> Done | None:
    key = f"event:{driver_id}:{decision.id}"
    if inbox.find(connection, key=key):
        return None
    with changing(connection, driver_id, project.settings) as driver:
        done, event = apply(project, driver, decision)
    if event:
        _withdraw_notice(connection, driver_id, event["step"])
        inbox.announce(connection, driver_id, key, event)
    return done


def apply(project: Project, driver: Driver, decision: Decision) -> tuple[Done, dict[str, Any] | None]:
    """Change the record, and give the event that tells the driver, if they are to be told."""
    photo, time = _photo(driver, decision), now()
    if photo and photo.reviewed:
        raise Conflict("That photo already has a verdict. Undo it first.")
    if decision.type == _DISMISSED:
        if not photo:
            raise InputError("Choose the photo to set aside.")
        driver.refile(photo, None, time)
        photo.decide("dismissed", time)
        restage(project, driver)
        return Done("set a photo aside", f"photo {(decision.photo or 0) + 1}"), None
    if decision.type == "document_rejected" and not decision.reason.strip():
        raise InputError("Give a reason, so that the driver knows what to mend.")
    step, accepted = company.step_of(project.settings, decision), decision.type not in REFUSALS
    _refuse_the_impossible(project.settings, driver, decision.type)
    about = name_of(project.settings, step) + (f", photo {(decision.photo or 0) + 1}" if photo else "")
    done = Done("approved" if accepted else "rejected", f"{about}. {decision.reason}".strip(" ."))
    if photo:
        driver.refile(photo, step, time)
        photo.decide(_VERDICTS[decision.type], time)
    changes_step = _changes_step(driver, step, accepted, photo)
    if changes_step:
        driver.verify(step, accepted, time, decision.reason, photos_too=not photo)
    elif not photo:
        raise Conflict("That has already been decided this way. To change it, press Undo beside the step.")
    restage(project, driver)
    event = {"type": decision.type, "step": step, "reason": decision.reason, "as_shown": True}
    return done, event if changes_step else None


def undo(connection: Connection, project: Project, driver_id: str, undoing: Undoing) -> Done | None:
    key = f"undo:{driver_id}:{undoing.id}"
    if inbox.find(connection, key=key):
        return None
    with changing(connection, driver_id, project.settings) as driver:
        done, step = take_back(project, driver, undoing)
    told = bool(step) and was_told(connection, driver_id, step)
    if step:
        _withdraw_notice(connection, driver_id, step)
    inbox.announce(connection, driver_id, key, undone(step), "pending" if told else "done")
    return done


def take_back(project: Project, driver: Driver, undoing: Undoing) -> tuple[Done, str | None]:
    """Change the record, and give the step whose decision went, if any did."""
    photo = _photo(driver, undoing)
    if photo:
        _pass_approval_on(driver, photo)
    found = driver.verification((photo.step if photo else undoing.step) or "")
    if (photo and not photo.reviewed) or not (photo or found):
        raise Conflict("There is no such decision to undo. Reload the page to see which decisions stand.")
    if photo and not (found and found.time == photo.decided_at):
        _reopen(driver, photo)
        restage(project, driver)
        return Done("undid a decision", f"photo {(undoing.photo or 0) + 1}"), None
    assert found
    if found.step != FIRST_TRIP and is_for_admins(project.settings, undoing) and driver.verification(FIRST_TRIP):
        raise InputError(f"Undo the {name_of(project.settings, FIRST_TRIP)} first.")
    driver.verifications.remove(found)
    for each in (each for each in driver.photos if each.decided_at == found.time):
        _reopen(driver, each)
    restage(project, driver)
    return Done("undid a decision", name_of(project.settings, found.step)), found.step


def _pass_approval_on(driver: Driver, photo: Photo) -> None:
    """A step stays approved while another photo of it is."""
    found = driver.verification(photo.step or "")
    if found and found.accepted and found.time == photo.decided_at:
        approved = (p.decided_at for p in driver.photos if (p.step, p.verdict) == (photo.step, "approved"))
        if later := [time for time in approved if time and time > found.time]:
            driver.verifications.remove(found)
            driver.verifications.append(replace(found, time=later[0]))


def _reopen(driver: Driver, photo: Photo) -> None:
    """A step that lost its yes when the decision moved the photo gets both back."""
    lost = [a for a in driver.answers if (a.value, a.time) == (None, photo.decided_at) and a is driver.answer(a.step)]
    photo.decide(None, None)
    for answer in lost:
        photo.step = answer.step
        driver.answers.append(Answer(answer.step, "yes", now(), BY_PHOTO))


def _withdraw_notice(connection: Connection, driver_id: str, step: str) -> None:
    """The text of an overturned decision must not go out in the morning, nor be sent again."""
    if not was_told(connection, driver_id, step) and (notice := _last_notice(connection, driver_id, step)):
        inbox.mark(connection, notice, "ignored")
        outbox.update(connection, {"status": "cancelled"}, inbox_id=notice.id, status=("queued", "failed"))


def undone(step: str | None) -> dict[str, Any]:
    return {"type": "undone", "step": step, "as_shown": True}


def was_told(connection: Connection, driver_id: str, step: str | None) -> bool:
    notice = _last_notice(connection, driver_id, step)
    return bool(notice and outbox.find(connection, inbox_id=notice.id, status=(*outbox.NOT_SETTLED, *outbox.WENT_OUT)))


def name_of(settings: Settings, step_id: str) -> str:
    return next((step.name for step in settings.steps if step.id == step_id), step_id.replace("_", " "))


def _photo(driver: Driver, wanted: Decision | Undoing) -> Photo | None:
    if len(driver.photos) != wanted.photos or (wanted.photo is not None and wanted.photo >= wanted.photos):
        raise Conflict(_CHANGED)
    is_about_one = isinstance(wanted, Undoing) or wanted.type in _VERDICTS
    return driver.photos[wanted.photo] if wanted.photo is not None and is_about_one else None


def _changes_step(driver: Driver, step: str, accepted: bool, photo: Photo | None) -> bool:
    """One rejected photo does not reject a step that has another, waiting or approved."""
    found, answer = driver.verification(step), driver.answer(step)
    if photo and not accepted:
        rejections = (each.time for each in driver.verifications if each.step == step and not each.accepted)
        since = max(rejections, default=datetime.min)
        standing = [p for p in driver.photos if p.step == step and (p.decided_at or datetime.max) > since]
        return all(other.verdict == "rejected" for other in standing)
    is_answered_since = bool(found and (answer.time if answer else datetime.min) > found.time)
    is_waiting = any(other.step == step and not other.reviewed for other in driver.photos) and not photo
    return not found or found.accepted != accepted or is_waiting or (not accepted and is_answered_since)


def _refuse_the_impossible(settings: Settings, driver: Driver, kind: str) -> None:
    undone_kinds = {step.kind for step in driver.steps(settings) if not driver.is_done(step)}
    if kind in ("approved", "background_check_cleared") and "consent" in undone_kinds:
        raise InputError("This driver has not consented to a background check. Wait until they send I AGREE.")
    if kind == "first_trip" and "approval" in undone_kinds:
        raise InputError(
            f"This driver is not approved, so no {name_of(settings, FIRST_TRIP)} can be recorded. Approve them first."
        )


def _last_notice(connection: Connection, driver_id: str, step: str | None) -> inbox.Incoming | None:
    rows = (row for row in inbox.find(connection, driver_id=driver_id) if row.key.startswith("event:"))
    return next((row for row in rows if (row.event or {}).get("step") == step and row.status != "ignored"), None)
