"""What the assistant says when it speaks first."""

from collections.abc import Mapping
from typing import Any

from firsttrip.dialogue import standing, values
from firsttrip.dialogue.asking import ask, ask_next
from firsttrip.dialogue.turn import Turn
from firsttrip.project import held_values
from firsttrip.project.steps import Step
from firsttrip.store.events import DISCLOSE_AGAIN, EXPIRY, REFUSALS
from firsttrip.understanding.context import OPT_OUT, PERSON


def announce(turn: Turn, event: Mapping[str, Any]) -> None:
    kind = event["type"]
    if event.get("after_events") and (turn.last_replies or turn.driver.open_question):
        return  # an event that waited for the hand-back has just spoken
    if kind in ("enrolled", "resumed", "nudge"):
        _prompt(turn, kind)
        return
    if event == EXPIRY:
        _say_expiry(turn)
        return
    if event == DISCLOSE_AGAIN:
        _disclose_again(turn)
        return
    step = next((step for step in turn.steps if step.id == event["step"]), None)
    if kind == "corrected":
        _say_correction(turn, step)
        return
    if kind in ("undone", "refiled"):
        name = step.name if step else event["step"].replace("_", " ")
        turn.say("undone" if kind == "undone" else "photo_filed", step=name)
        turn.open(None)
        ask_next(turn)
        return
    found = turn.driver.verification(event["step"])
    if kind.startswith("background_check") and not turn.can_say(kind):
        return  # a flow without consent needs no words for it
    if not found or found.accepted == (kind in REFUSALS):
        return  # a later event has overturned it
    if kind == "document_rejected":
        if step and turn.driver.state(step) == "rejected":
            standing.say_rejection(turn, step)
            if turn.driver.city:
                if turn.can_say(f"help_{step.id}"):
                    turn.say(f"help_{step.id}")
                ask(turn, step)
            else:
                ask_next(turn)
    elif kind in ("document_approved", "background_check_cleared"):
        if step:
            turn.say("status_verified", steps=step.name)
        elif kind == "background_check_cleared":
            turn.say(kind)
        ask_next(turn, quietly=True)
    else:
        turn.open(None)
        turn.say({"first_trip": "first_trip_done"}.get(kind, kind))
        following = [step for step in standing.own_steps(turn) if not turn.driver.is_settled(step)]
        if kind == "approved" and following and turn.driver.city and turn.can_say(f"help_{following[0].id}"):
            turn.say(f"help_{following[0].id}")


def _say_expiry(turn: Turn) -> None:
    """A step whose date has passed is open already."""
    if standing.is_refused(turn) or turn.driver.gave_up:
        turn.replies.clear()
        return
    for step, day in values.expiring(turn):
        turn.say("expiring", step=step.name, value=held_values.shown(step, day.isoformat()))
        turn.open(step.id)
    if expired := [step for step in turn.steps if turn.driver.has_expired(step)]:
        turn.say("expired", step=expired[0].name)
        ask(turn, expired[0])


def _disclose_again(turn: Turn) -> None:
    step = next((step for step in turn.steps if step.kind == "consent"), None)
    if step and turn.driver.state(step) == "unanswered" and turn.driver.city and not standing.is_refused(turn):
        turn.say("disclose_again")
        ask(turn, step)


def _say_correction(turn: Turn, step: Step | None) -> None:
    if step and step.holds_value:
        turn.say("value_corrected", step=step.name)
        if value := turn.driver.value(step):
            turn.say("noted_value", step=step.name, value=held_values.shown(step, value))
    elif step:
        turn.say("corrected", step=step.name)
        if (state := turn.driver.state(step)) in ("yes", "no") and step.kind in ("document", "task"):
            turn.say("noted_done" if state == "yes" else "noted_not_done", step=step.name)
        if state == "no" and turn.can_say(f"help_{step.id}"):
            turn.say(f"help_{step.id}")
    if turn.open_step and not turn.driver.can_start(turn.open_step, turn.steps):
        turn.open(None)
    ask_next(turn)


def _prompt(turn: Turn, kind: str) -> None:
    if kind == "nudge" and not standing.awaits_driver(turn):
        return
    if turn.driver.last_turn_at:
        turn.say("nudge" if kind == "nudge" else "welcome_back")
    if turn.driver.open_question in (PERSON, OPT_OUT):
        turn.open(None)
    turn.driver.revisit_before = turn.time
    ask_next(turn)
