"""Change the driver's record by what the message says."""

import re
from dataclasses import dataclass
from datetime import timedelta

from firsttrip.dialogue import standing
from firsttrip.dialogue.answers import take_answer, take_second_thought
from firsttrip.dialogue.turn import CITY, PERSON, PHOTO, Turn
from firsttrip.project.settings import Step
from firsttrip.text.segments import LONGEST_MESSAGE
from firsttrip.understanding.message import Message, Seen

_AWAY = timedelta(hours=12)
_COMMAND = re.compile(r"\s*/\w+\s*(?:[{@].*)?", re.DOTALL)


@dataclass
class Update:
    """`topics` are the steps that were at hand. `unseen` is set when the driver had not seen the open question."""

    was_open: str | None
    topics: list[Step]
    unseen: Seen | None
    unreadable: str | None
    settled: bool = False


def update(turn: Turn) -> Update:
    _catch_up(turn)
    driver, message = turn.driver, turn.message
    topics = [step for step in turn.steps if step.id in (driver.open_question, *driver.just_declined)]
    unseen = message.seen if message.seen and message.seen.question != driver.open_question else None
    done = Update(driver.open_question, topics, unseen, _why_unreadable(message))
    if not message.event and not done.unreadable:
        done.settled = _take_early_text(turn, unseen.question) if unseen else take_answer(turn)
        if message.has("ask_person"):
            driver.person_requested_at = turn.time
    return done


def _catch_up(turn: Turn) -> None:
    """Greet a new driver, and bring the record in line with the time and with what changed since the last turn."""
    driver, cities = turn.driver, turn.project.settings.cities
    if driver.city not in cities:
        driver.city = next(iter(cities)) if len(cities) == 1 else None
    if driver.last_turn_at is None:
        turn.say("welcome")
    elif turn.time - driver.last_turn_at > _AWAY:
        driver.revisit_before = turn.time
    if driver.open_question == PHOTO and not driver.unfiled_photos:
        turn.open(None)
    step = turn.open_step
    is_moot = not step or not driver.city or driver.state(step) == "verified" or standing.is_refused(turn)
    if is_moot and driver.open_question not in (CITY, PERSON, PHOTO):
        turn.open(None)


def _take_early_text(turn: Turn, seen: str | None) -> bool:
    """A text that was sent before the open question went out cannot answer it."""
    driver = turn.driver
    waiting = driver.open_question, driver.unclear_answers
    # A rejection or the offer of a person can push aside a question that the driver is still looking at.
    rejected = [step for step in turn.steps if step == turn.open_step and driver.state(step) == "rejected"]
    unanswered = [step.id for step in turn.steps if step.kind != "consent" and driver.state(step) == "unanswered"]
    driver.open_question = seen if seen in unanswered and (rejected or waiting[0] == PERSON) else None
    if take_answer(turn) or take_second_thought(turn, seen):
        if rejected and driver.open_question is None and driver.state(rejected[0]) == "rejected":
            turn.open(waiting[0])
        return True
    driver.open_question, driver.unclear_answers = waiting
    return False


def _why_unreadable(message: Message) -> str | None:
    if message.photos:
        return None
    if len(message.text) > LONGEST_MESSAGE:
        return "too_long"
    if _COMMAND.fullmatch(message.text):
        return "cannot_help"
    if not message.clauses:
        return "cannot_read"
    foreign = sum(len(clause.text) for clause in message.clauses if clause.intent == "other_language")
    return "english_only" if 2 * foreign > len(message.text) else None
