"""Decide which one question, if any, a message answers, and record that."""

import re

from firsttrip.dialogue import consent
from firsttrip.dialogue.city import take_city
from firsttrip.dialogue.photos import take_photos
from firsttrip.dialogue.turn import PERSON, Turn
from firsttrip.project.settings import Step
from firsttrip.understanding import mentions
from firsttrip.yesno import Reading, rules

# "Actually I've only had my license 6 months" names the open step, and is about an earlier one.
_REVISES_A_SPAN = re.compile(r"(?:actually|wait|oh|oops|sorry)\b.*\b(?:weeks|months|year)\b(?! ago| back)", re.I)


def take_answer(turn: Turn) -> bool:
    """Whether the message settled something. When in doubt nothing is recorded, and the caller asks back."""
    if take_photos(turn) or consent.take_consent(turn) or take_city(turn):
        return True
    return (turn.driver.city is not None and _take_step(turn)) or _take_person_offer(turn)


def take_second_thought(turn: Turn, answered: str | None) -> bool:
    """A further text about the question just answered: if it says the opposite, that question is asked again."""
    step = next((step for step in turn.steps if step.id == answered), None)
    if not step or not turn.message.statement or turn.driver.state(step) not in ("yes", "no"):
        return False
    reading = turn.read_about(step)
    return reading.confident and reading.label != turn.driver.state(step) and turn.reopen(step)


def _take_step(turn: Turn) -> bool:
    step, statement = turn.open_step, turn.message.statement
    if (turn.message.has("correct_answer") and _take_correction(turn)) or _take_revised_span(turn):
        return True
    if not statement:
        return False
    named = mentions.steps_in(statement, turn.steps)
    reading = turn.read_about(step) if step else None
    if step and reading and (step in named or not named or _opens_with(statement, reading.label)):
        return reading.confident and turn.settle(step, reading.label)
    if reading and reading.confident:  # it names another step, yet fits this one: that answers neither
        return False
    others = [other for other in named if other.kind in ("document", "task")]
    return _take_update(turn, [(other, found) for other in others if (found := turn.read_about(other)).confident])


def _take_revised_span(turn: Turn) -> bool:
    """Only a requirement that the text names, or that was just answered, can be put in doubt this way."""
    driver, statement, step = turn.driver, turn.message.statement, turn.open_step
    if not _REVISES_A_SPAN.match(statement) or not driver.answers or (step and step.kind == "requirement"):
        return False
    meant = mentions.steps_in(statement, turn.steps) or [s for s in turn.steps if s.id == driver.answers[-1].step]
    return any(take_second_thought(turn, other.id) for other in meant if other.kind == "requirement")


def _opens_with(statement: str, label: str) -> bool:
    """As in "yes, with my license", but not "no license yet"."""
    first, *rest = rules.words(statement) or [""]
    return rules.KEYWORDS.get(first) == label and (first != "no" or statement[2:3] in ",.!" or rest[:1] == ["i"])


def _take_update(turn: Turn, readings: list[tuple[Step, Reading]]) -> bool:
    """News of a step that was asked about earlier, as in "got it inspected today"."""
    for step, reading in readings:
        state = turn.driver.state(step)
        if state not in ("unanswered", "verified", reading.label) and turn.driver.can_start(step, turn.steps):
            if len(readings) > 1:  # one message answers one question, so the others are asked next
                turn.driver.revisit_before = turn.time
            return turn.settle(step, reading.label)
    return False


def _take_correction(turn: Turn) -> bool:
    named = mentions.steps_in(turn.message.text, turn.steps)
    changeable = [step for step in turn.steps if turn.driver.state(step) in ("yes", "no") and step != turn.open_step]
    candidates = [step for step in changeable if step in named or not named]
    readings = [(step, turn.read_about(step)) for step in candidates] if turn.message.statement else []
    changed = [(step, r.label) for step, r in readings if r.confident and r.label != turn.driver.state(step)]
    if turn.open_step in named:  # it may be no correction at all, but the answer to the open question
        return len(changed) == 1 and turn.reopen(changed[0][0])
    if named and len(changed) == 1 and turn.settle(*changed[0]):
        return True
    if not candidates:
        return False
    # Without a step's name, "wait, I didn't" is about the last answer, unless it fits only one other.
    order = [answer.step for answer in turn.driver.answers]
    last = min(candidates, key=lambda step: order[::-1].index(step.id))
    others = [step for step, _ in changed if step.kind != "consent"]  # almost any "no" reads as declining that
    return turn.reopen(others[0] if len(others) == 1 else last)


def _take_person_offer(turn: Turn) -> bool:
    """Any reply closes the offer, so that a driver is never stuck on it."""
    if turn.driver.open_question != PERSON:
        return False
    said = turn.message.told
    turn.open(None)
    if mentions.steps_in(said, turn.steps):
        return False
    reading = turn.read(turn.wording("offer_person"), said)
    if reading.label == "yes":
        turn.driver.person_requested_at = turn.time
    return reading.label != "middle"
