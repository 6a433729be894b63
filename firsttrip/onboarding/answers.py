"""Decide which one question, if any, a message answers, and record that."""

import re

from firsttrip.onboarding import mentions
from firsttrip.onboarding.consent import is_explicit_consent
from firsttrip.onboarding.settings import Step
from firsttrip.onboarding.turn import CITY, PERSON, Turn
from firsttrip.yesno import Reading

_WITHDRAWS = re.compile(
    r"\b(?:withdraw|revoke|take back|taking back|cancel|no longer)\b.*\b(?:consent|agree|check)", re.I
)


def take_answer(turn: Turn) -> bool:
    """Whether the message settled something. When in doubt nothing is recorded, and the caller asks back."""
    step = turn.open_step
    if step and step.kind == "consent" and is_explicit_consent(turn.heard.clauses):
        turn.record(step, "yes", f"{turn.wording('disclosure')} {turn.wording(f'ask_{step.id}')}")
        turn.say("noted_consent")
        turn.open(None)
        return True
    if _take_withdrawal(turn) or _take_city(turn):
        return True
    if turn.driver.city is None:
        return _take_person_offer(turn)
    if not turn.heard.statement:
        return False
    named = mentions.steps_in(turn.heard.statement, turn.steps)
    if turn.heard.has("correct_answer") and step not in named and _take_correction(turn, named):
        return True
    reading = turn.read(turn.question_about(step), turn.heard.statement) if step else None
    others = [] if step in named else [other for other in named if other.kind in ("document", "task", "consent")]
    if about_others := [(other, found) for other in others if (found := _read(turn, other)).confident]:
        # A text that answers two questions equally well answers neither.
        return not (reading and reading.confident) and _take_update(turn, about_others)
    if step and reading:
        return reading.confident and _settle(turn, step, reading.label)
    return _take_person_offer(turn)


def _read(turn: Turn, step: Step) -> Reading:
    return turn.read(turn.question_about(step), turn.heard.statement)


def _settle(turn: Turn, step: Step, value: str) -> bool:
    if step.kind == "consent" and value == "yes":
        return False
    turn.record(step, value, turn.question_about(step))
    if step.kind == "requirement":
        turn.say(f"noted_{value}")
    elif step.kind != "consent":
        turn.say("noted_done" if value == "yes" else "noted_not_done", step=step.name)
    if value == "no":
        turn.say(f"help_{step.id}")
    turn.open(None)
    return True


def _take_update(turn: Turn, readings: list[tuple[Step, Reading]]) -> bool:
    """News of a step that was asked about earlier, as in "got it inspected today"."""
    for step, reading in readings:
        state = turn.driver.state(step)
        if state in ("unanswered", "verified", reading.label) or not turn.driver.can_start(step, turn.steps):
            continue
        if step.kind == "consent":
            return _reopen(turn, step)
        if len(readings) > 1:  # one message answers one question, so the others are asked next
            turn.driver.revisit_before = turn.time
        return _settle(turn, step, reading.label)
    return False


def _take_correction(turn: Turn, named: list[Step]) -> bool:
    changeable = [step for step in turn.steps if turn.driver.state(step) in ("yes", "no")]
    candidates = [step for step in changeable if step in named or not named]
    readings = [(step, _read(turn, step)) for step in candidates]
    changed = [(step, r.label) for step, r in readings if r.confident and r.label != turn.driver.state(step)]
    if named and len(changed) == 1 and _settle(turn, *changed[0]):
        return True
    if not candidates:
        return False
    # Without a step's name, "wait, I didn't" is about the last answer, unless it fits only one other.
    order = [answer.step for answer in turn.driver.answers]
    last = max(candidates, key=lambda step: len(order) - order[::-1].index(step.id))
    return _reopen(turn, changed[0][0] if len(changed) == 1 else last)


def _reopen(turn: Turn, step: Step) -> bool:
    """An answer in doubt stops counting until it is given again."""
    turn.record(step, None)
    turn.say("reopen")
    turn.open(step.id)
    return True


def _take_withdrawal(turn: Turn) -> bool:
    step = next((step for step in turn.steps if step.kind == "consent"), None)
    stated = " ".join(clause.text for clause in turn.heard.clauses if not clause.asks)
    if not step or not turn.driver.is_done(step) or not _WITHDRAWS.search(stated):
        return False
    return _reopen(turn, step) if re.search(r"\b(?:not|don['’]?t|never)\b", stated, re.I) else _settle(turn, step, "no")


def _take_city(turn: Turn) -> bool:
    driver = turn.driver
    wanted = driver.city is None or driver.open_question == CITY
    stated = [clause for clause in turn.heard.clauses if not clause.asks and not clause.intent.startswith("faq_")]
    if wanted:  # a bare city's name is also how people ask where the company operates
        stated = [c for c in turn.heard.clauses if c in stated or (c.intent == "faq_cities" and not c.asks)]
    text = " ".join(clause.text for clause in stated)
    named = mentions.cities_in(text, turn.project.settings)
    correcting = turn.heard.has("correct_answer") or re.search(
        r"\b(?:actually|instead|meant|switch|change)\b", text, re.I
    )
    if len(named) == 1 and (
        wanted or (correcting and named != [driver.city] and not mentions.steps_in(text, turn.steps))
    ):
        for step in turn.steps:
            if step.per_city and driver.answer(step.id) and named != [driver.city]:
                turn.record(step, None)
        driver.city = named[0]
        turn.say("noted_city")
        turn.open(None)
        return True
    if not wanted and turn.heard.has("correct_answer") and re.search(r"\bcity\b(?! test)", text, re.I):
        turn.say("reopen")
        turn.open(CITY)
        return True
    return False


def _take_person_offer(turn: Turn) -> bool:
    """Any reply closes the offer, so that a driver is never stuck on it."""
    if turn.driver.open_question != PERSON:
        return False
    said = " ".join(clause.text for clause in turn.heard.clauses if not clause.asks)
    reading = turn.read(turn.wording("offer_person"), said)
    if reading.label == "yes":
        turn.driver.person_requested_at = turn.time
    turn.open(None)
    return reading.label != "middle"
