"""A terse note from staff, as a request to word it at the driver's levels."""

from typing import Any

from firsttrip.experiments.assignment import treatment
from firsttrip.nlg import client
from firsttrip.project.project import Project
from firsttrip.store import Connection
from firsttrip.store.drivers import load_driver
from firsttrip.web import history


def request_for(connection: Connection, project: Project, driver_id: str, note: str) -> dict[str, Any]:
    driver = load_driver(connection, driver_id)
    assert driver
    levels = treatment(driver, project.settings).levels
    last = {message.sender == "driver": message.text for message in history.messages(connection, driver)}
    approved = {"text": as_sentence(note), "metadata": {"reword": levels is not None}}
    request = client.request(
        "staff", approved, {**(levels or {}), "place": {}}, last.get(True, ""), last.get(False, "")
    )
    return request | {"is_draft": True}


def as_sentence(note: str) -> str:
    """With a capital and a full stop, where those cannot change a name or a link."""
    words = note.split()
    if words[0].replace("'", "").isalpha() and words[0].islower():
        words[0] = words[0].capitalize()
    needs_full_stop = words[-1][-1].isalnum() and "/" not in words[-1]
    return " ".join(words) + ("." if needs_full_stop else "")
