"""One driver as staff see them, with how each answer was read."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import iso, now
from firsttrip.experiments.assignment import wording_for
from firsttrip.messaging import contacts, history
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.record import BACKGROUND_CHECK
from firsttrip.onboarding.schema import corrections, turns
from firsttrip.onboarding.store import load_driver


def describe(connection: Connection, project: Project, driver_id: str) -> dict[str, Any]:
    contact, driver = contacts.find(connection, driver_id=driver_id), load_driver(connection, driver_id)
    assert contact and driver
    settings, check = project.settings, driver.verification(BACKGROUND_CHECK)
    return {
        "driver_id": driver_id,
        "name": contact.name,
        "phone": contact.phone,
        "city": settings.cities[driver.city].name if driver.city in settings.cities else None,
        "opted_out": contacts.is_opted_out(connection, contact.phone),
        "handed_over": driver.handed_over,
        "background_check": check and ("cleared" if check.accepted else "failed"),
        **wording_for(driver, settings, now(), is_spoken_to=False),
        "steps": history.checklist(driver, settings),
        "photos": [
            {"step": photo.step, "time": iso(photo.time), "reviewed": photo.reviewed} for photo in driver.photos
        ],
        "messages": _with_readings(connection, driver_id, history.messages(connection, driver_id, unsent_too=True)),
    }


def _with_readings(connection: Connection, driver_id: str, messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    recent = select(turns.c.message_id, turns.c.outcome).filter_by(driver_id=driver_id).order_by(turns.c.time.desc())
    outcomes = dict(connection.execute(recent.limit(2 * history.MOST_MESSAGES)).all())
    corrected = select(corrections).filter_by(driver_id=driver_id)
    labels = {(row.message_id, row.position): row.label for row in connection.execute(corrected)}
    for message in messages:
        readings = enumerate(outcomes.get(message["id"], {}).get("readings", []))
        by_step = {
            reading["step"]: (at, reading) for at, reading in readings if "step" in reading and reading["answer"]
        }
        message["readings"] = [
            {**reading, "position": at, "corrected": labels.get((message["id"], at))}
            for at, reading in by_step.values()
        ]
    return messages
