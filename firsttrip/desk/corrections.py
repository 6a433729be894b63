"""Staff's own label for a reading, which mends the record and is kept to train on."""

import uuid
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, Field, StrictStr

from firsttrip.clock import now
from firsttrip.desk import company
from firsttrip.desk.trail import Done
from firsttrip.dialogue.conversation import restage
from firsttrip.errors import InputError
from firsttrip.project import held_values
from firsttrip.project.project import Project
from firsttrip.project.steps import Step
from firsttrip.store import Connection, inbox, turns
from firsttrip.store.drivers import changing
from firsttrip.store.record import FROM_COMPANY, Answer, Driver
from firsttrip.understanding.context import PERSON


class Correction(BaseModel, extra="forbid"):
    message_id: str = Field(max_length=200, regex=r"^[^\0]*$")
    position: int = Field(ge=0)
    label: Literal["yes", "no", "middle"]


class NewValue(BaseModel, extra="forbid"):
    """An empty `value` takes the old one away."""

    step: StrictStr
    value: StrictStr = Field(max_length=200)


Mended = tuple[Done, dict[str, Any] | None]  # with the event that tells the driver, if the record changed


def mend(connection: Connection, project: Project, driver_id: str, wanted: Correction | NewValue) -> Done:
    with changing(connection, driver_id, project.settings) as driver:
        done, event = apply(connection, project, driver, wanted)
    if event:
        tell(connection, driver_id, event)
    return done


def tell(connection: Connection, driver_id: str, event: dict[str, Any]) -> None:
    inbox.announce(connection, driver_id, f"corrected:{uuid.uuid4().hex}", event)


def correct(connection: Connection, project: Project, driver_id: str, correction: Correction) -> Done:
    reading = _reading(connection, project, driver_id, correction)[1]
    label = turns.Label(driver_id, question=reading.question, answer=reading.answer, **correction.dict())
    turns.keep_label(connection, label)
    return mend(connection, project, driver_id, correction)


def apply(connection: Connection, project: Project, driver: Driver, wanted: Correction | NewValue) -> Mended:
    """Change the record, and store nothing."""
    if isinstance(wanted, NewValue):
        return _with_value(project, driver, wanted)
    turn, reading, step = _reading(connection, project, driver.id, wanted)
    value, last = None if wanted.label == "middle" else wanted.label, driver.answer(step.id)
    meaning = f'{reading.question} "{reading.answer}" means {value or "no answer"}'
    done = partial(Done, "corrected a reading", meaning)
    answer = Answer(step.id, value, turn.time, reading.question, turn.text)
    if (step.kind, value) == ("consent", "yes"):  # a slip of staff's can be taken back, and no more
        given = [a for a in driver.answers if (a.step, a.value) == (step.id, "yes") and a.time <= turn.time]
        if not (given and reading.acted and reading.label == "yes"):
            raise InputError("Only the driver can give consent, with the words I AGREE. Ask them to send those words.")
        answer = given[-1]
    if last and last.time > turn.time:
        return done("The label is kept. The driver has answered this since, and that answer stands."), None
    by_earlier_turn = last and last.text not in (turn.text, reading.answer)
    if value == (last.value if last else None) or (value is None and by_earlier_turn):
        return done("The label is kept. The record needed no change."), None
    return done("The label is kept, and the record is mended."), record(project, driver, answer)


def _with_value(project: Project, driver: Driver, wanted: NewValue) -> Mended:
    if not (step := next((s for s in project.settings.steps if s.id == wanted.step and s.holds_value), None)):
        raise InputError("That step holds no value. Reload the page, and choose a step that has a Change button.")
    given = {step.id: wanted.value} if wanted.value.strip() else {}
    value = company.checked_values(project.settings, given).get(step.id)
    if value == driver.value(step):
        raise InputError("That is the value already. Give another, or leave it as it is.")
    event = record(project, driver, Answer(step.id, "yes" if value else None, now(), FROM_COMPANY, held=value))
    shown = held_values.shown(step, value) if value else "nothing"
    return Done("corrected a value", f"{step.name} is {shown}", "The value is changed."), event


def record(project: Project, driver: Driver, answer: Answer) -> dict[str, Any]:
    """Gives the event that would tell the driver."""
    driver.answers.append(answer)
    driver.stuck_at = None
    if driver.open_question in (answer.step, PERSON):
        driver.open_question, driver.unclear_answers = None, 0
    restage(project, driver)
    return {"type": "corrected", "step": answer.step, "as_shown": True}


def _reading(
    connection: Connection, project: Project, driver_id: str, correction: Correction
) -> tuple[turns.KeptTurn, turns.KeptReading, Step]:
    kept = turns.latest(connection, driver_id, message_id=correction.message_id)
    readings = kept[0].outcome.readings[correction.position :] if kept else []
    if not (step := next((s for s in project.settings.steps if readings and s.id == readings[0].step), None)):
        raise InputError("That message has no such reading. Reload the page, and choose the reading again.")
    return kept[0], readings[0], step
