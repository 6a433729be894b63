"""What a decision would tell the driver, and what is amiss with it, before it is made."""

from dataclasses import dataclass
from typing import Any

from firsttrip.desk import corrections, decisions
from firsttrip.desk.corrections import Correction, NewValue
from firsttrip.desk.decisions import Decision, Undoing
from firsttrip.dialogue.conversation import notice_text
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings, join_words
from firsttrip.sms import outgoing
from firsttrip.store import Connection, contacts, subscriptions
from firsttrip.store.drivers import load_driver
from firsttrip.store.record import BACKGROUND_CHECK, Driver


@dataclass(frozen=True)
class Preview:
    """`text` is empty when the driver is told nothing. `delivery` says when they get it, or why not."""

    text: str
    delivery: str
    warnings: list[str]


def of_decision(connection: Connection, project: Project, driver_id: str, decision: Decision) -> Preview:
    driver = load_driver(connection, driver_id)
    assert driver
    warnings = _missing_for_approval(project.settings, driver) if decision.type == "approved" else []
    if decision.type in ("document_approved", "document_rejected") and decision.photo is None:
        waiting = sum(photo.step == decision.step and not photo.reviewed for photo in driver.photos)
        warnings += [f"This also decides on the photos that wait under that step: {waiting}."] if waiting else []
    _, event = decisions.apply(project, driver, decision)
    return _preview(connection, project, driver, event, warnings)


def of_undoing(connection: Connection, project: Project, driver_id: str, undoing: Undoing) -> Preview:
    driver = load_driver(connection, driver_id)
    assert driver
    _, step = decisions.take_back(project, driver, undoing)
    is_told = step and decisions.was_told(connection, driver_id, step)
    return _preview(connection, project, driver, decisions.undone(step) if is_told else None, [])


def of_correction(connection: Connection, project: Project, driver_id: str, wanted: Correction | NewValue) -> Preview:
    driver = load_driver(connection, driver_id)
    assert driver
    _, event = corrections.apply(connection, project, driver, wanted)
    return _preview(connection, project, driver, event, [])


def _preview(
    connection: Connection, project: Project, driver: Driver, event: dict[str, Any] | None, warnings: list[str]
) -> Preview:
    contact, is_held = contacts.find(connection, driver_id=driver.id), driver.handed_over
    assert contact
    by_sms = outgoing.channel_for(connection, contact) == "sms"
    if by_sms and subscriptions.is_opted_out(connection, contact.phone):
        return Preview("", "The driver has opted out of texts, and is not told.", warnings)
    on_page = "" if by_sms else " Their chat page shows the record as it stands, at once."
    if not event or not (text := notice_text(project, driver, event)):
        return Preview("", f"The driver gets no message about this.{on_page}", warnings)
    when = "when you hand back" if is_held else "by text, outside their quiet hours" if by_sms else "in their chat"
    keeps_reason = event.get("reason", "").strip() and event["type"] != "document_rejected"
    delivery = f"The driver gets this {when}.{on_page if is_held else ''}"
    return Preview(text, f"{delivery} Your reason is kept for staff only." if keeps_reason else delivery, warnings)


def _missing_for_approval(settings: Settings, driver: Driver) -> list[str]:
    steps, check = driver.steps(settings), driver.verification(BACKGROUND_CHECK)
    before = steps[: next((at for at, step in enumerate(steps) if step.kind == "approval"), 0)]
    warnings = []
    if check and not check.accepted:
        warnings.append("The background check failed.")
    elif not check and any(step.kind == "consent" for step in before):
        warnings.append("No background check has been recorded.")
    if names := [step.name for step in before if not driver.is_settled(step)]:
        warnings.append(f"Not done: {join_words(names)}.")
    if names := [step.name for step in before if step.kind in ("document", "task") and driver.state(step) == "yes"]:
        warnings.append(f"Only on the driver's word: {join_words(names)}.")
    return warnings
