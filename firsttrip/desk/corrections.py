"""Staff's own label for a reading, which mends the record and is kept to train on."""

import uuid
from typing import Literal

from pydantic import BaseModel, Field

from firsttrip.desk.trail import Done
from firsttrip.dialogue.conversation import restage
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.store import Connection, inbox, turns
from firsttrip.store.drivers import changing
from firsttrip.store.record import Answer
from firsttrip.understanding.context import PERSON


class Correction(BaseModel, extra="forbid"):
    message_id: str = Field(max_length=200, regex=r"^[^\0]*$")
    position: int = Field(ge=0)
    label: Literal["yes", "no", "middle"]


def correct(connection: Connection, project: Project, driver_id: str, correction: Correction) -> Done:
    result = _correct(connection, project, driver_id, correction)
    reading = turns.latest(connection, driver_id, message_id=correction.message_id)[0].outcome.readings[
        correction.position
    ]
    label = "no answer" if correction.label == "middle" else correction.label
    return Done("corrected a reading", f'{reading.question} "{reading.answer}" means {label}', result)


def _correct(connection: Connection, project: Project, driver_id: str, correction: Correction) -> str:
    """Keep the label, and say what it did to the record. What the driver has said of the step since then stands."""
    kept = turns.latest(connection, driver_id, message_id=correction.message_id)
    readings = kept[0].outcome.readings[correction.position :] if kept else []
    step = next((step for step in project.settings.steps if readings and step.id == readings[0].step), None)
    if not step:
        raise InputError("That message has no such reading.")
    if (step.kind, correction.label) == ("consent", "yes"):
        raise InputError("Only the driver can give consent, with the words I AGREE.")
    turn, reading = kept[0], readings[0]
    label = turns.Label(driver_id, question=reading.question, answer=reading.answer, **correction.dict())
    turns.keep_label(connection, label)
    value = None if correction.label == "middle" else correction.label
    with changing(connection, driver_id) as driver:
        last = driver.answer(step.id)
        if last and last.time > turn.time:
            return "The label is kept. The driver has answered this since, and that answer stands."
        by_earlier_turn = last and last.text not in (turn.text, reading.answer)
        if value == (last.value if last else None) or (value is None and by_earlier_turn):
            return "The label is kept. The record needed no change."
        driver.answers.append(Answer(step.id, value, turn.time, reading.question, turn.text))
        driver.stuck_at = None
        if driver.open_question in (step.id, PERSON):
            driver.open_question, driver.unclear_answers = None, 0
        restage(project, driver)
    inbox.announce(connection, driver_id, f"corrected:{uuid.uuid4().hex}", {"type": "corrected", "step": step.id})
    return "The label is kept, and the record is mended."
