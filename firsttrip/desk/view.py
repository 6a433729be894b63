"""One driver as staff see them, with how each answer was read."""

from dataclasses import asdict
from typing import Any

from firsttrip.clock import iso
from firsttrip.desk import lists, trail
from firsttrip.experiments.assignment import treatment
from firsttrip.project.project import Project
from firsttrip.store import Connection, audit, contacts, subscriptions, turns
from firsttrip.store.drivers import load_driver
from firsttrip.store.record import BACKGROUND_CHECK
from firsttrip.web import history


def describe(connection: Connection, project: Project, driver_id: str) -> dict[str, Any]:
    contact, driver = contacts.find(connection, driver_id=driver_id), load_driver(connection, driver_id)
    assert contact and driver
    settings, check = project.settings, driver.verification(BACKGROUND_CHECK)
    entries = audit.about(connection, driver_id)
    return {
        "driver_id": driver_id,
        "name": contact.name,
        "phone": contact.phone,
        "city": settings.city_name(driver.city),
        "opted_out": subscriptions.is_opted_out(connection, contact.phone),
        "handed_over": driver.handed_over,
        "background_check": check and ("cleared" if check.accepted else "failed"),
        **asdict(treatment(driver, settings)),
        "steps": [asdict(item) for item in history.checklist(driver, settings)],
        "photos": [{"step": photo.step, "time": iso(photo.time), "verdict": photo.verdict} for photo in driver.photos],
        "decided": {
            found.step: {"accepted": found.accepted, "reason": found.reason, "time": iso(found.time)}
            for found in driver.verifications
        },
        "options": {step.id: list(step.options) for step in settings.steps if step.options},
        "standing": lists.standing(settings, driver.stage),
        "assignee": contact.assignee,
        "unread": contact.unread_since is not None,
        "trail": [vars(entry) | {"time": iso(entry.time)} for entry in entries],
        "version": trail.version(connection, driver_id),
        "messages": _with_readings(connection, driver_id, history.messages(connection, driver, unsent_too=True)),
    }


def _with_readings(connection: Connection, driver_id: str, messages: list[history.Shown]) -> list[dict[str, Any]]:
    labels = {
        (label.message_id, label.position): label.label for label in turns.labels(connection, driver_id=driver_id)
    }
    readings: dict[str | int, list[dict[str, Any]]] = {}
    for turn in turns.latest(connection, driver_id, 2 * history.MOST_MESSAGES):
        by_step = {
            reading.step: {**asdict(reading), "position": at, "corrected": labels.get((turn.message_id, at))}
            for at, reading in enumerate(turn.outcome.readings)
            if reading.step and reading.answer
        }
        readings[turn.message_id] = list(by_step.values())
    return [{**asdict(message), "readings": readings.get(message.id, [])} for message in messages]
