"""A driver's own photos on the chat page: the step that each went under, and moving it to another."""

import uuid
from dataclasses import dataclass

from pydantic import BaseModel, StrictStr

from firsttrip.clock import now
from firsttrip.dialogue.conversation import restage
from firsttrip.errors import Conflict, InputError
from firsttrip.project.project import Project
from firsttrip.store import Connection, contacts, inbox
from firsttrip.store.drivers import changing
from firsttrip.store.record import BY_PHOTO, Answer, Driver


class Move(BaseModel, extra="forbid"):
    step: StrictStr


@dataclass(frozen=True)
class OwnPhoto:
    """`number` is its place among the driver's photos. One that staff have decided on cannot be moved."""

    number: int
    step: str | None
    verdict: str | None


def among(driver: Driver, urls: list[str]) -> list[OwnPhoto]:
    return [OwnPhoto(at, photo.step, photo.verdict) for at, photo in enumerate(driver.photos) if photo.url in urls]


def move(connection: Connection, project: Project, driver_id: str, number: int, wanted: Move) -> None:
    if not contacts.find(connection, driver_id=driver_id):
        raise InputError("You have sent no such photo. Reload the page, and send it again.")
    with changing(connection, driver_id, project.settings) as driver:
        documents = {step.id: step for step in driver.steps(project.settings) if step.kind == "document"}
        if not 0 <= number < len(driver.photos) or not (step := documents.get(wanted.step)):
            raise InputError(
                "You have sent no such photo, or there is no such document. Reload the page, and choose again."
            )
        if (photo := driver.photos[number]).step == step.id:
            return
        if photo.reviewed:
            raise Conflict("Our team has already looked at that photo. Send it again for the other step.")
        driver.refile(photo, step.id, now())
        if not driver.is_done(step):
            driver.answers.append(Answer(step.id, "yes", now(), BY_PHOTO))
        restage(project, driver)
    event = {"type": "refiled", "step": step.id}
    inbox.add(connection, driver_id, f"refiled:{uuid.uuid4().hex}", now(), event=event, status="pending", channel="web")
