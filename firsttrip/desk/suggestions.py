"""A terse note from staff, as a request to word it at the driver's levels."""

from typing import Any

from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.experiments.assignment import wording_for
from firsttrip.messaging import history
from firsttrip.nlg import client
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.store import load_driver


def request_for(connection: Connection, project: Project, driver_id: str, note: str) -> dict[str, Any]:
    driver = load_driver(connection, driver_id)
    assert driver
    levels = wording_for(driver, project.settings, now(), is_spoken_to=False)["levels"]
    last = {message["sender"] == "driver": message["text"] for message in history.messages(connection, driver_id)}
    approved = {"text": as_sentence(note), "metadata": {"reword": levels is not None}}
    return client.request("staff", approved, {**(levels or {}), "place": {}}, last.get(True, ""), last.get(False, ""))


def as_sentence(note: str) -> str:
    """With a capital and a full stop, where those cannot change a name or a link."""
    words = note.split()
    if words[0].replace("'", "").isalpha() and words[0].islower():
        words[0] = words[0].capitalize()
    return " ".join(words) + "." * (words[-1][-1].isalnum() and "/" not in words[-1])
