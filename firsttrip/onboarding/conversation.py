"""The policy: what the assistant says to each message."""

import re
from datetime import timedelta

from firsttrip.clock import now
from firsttrip.experiments.assignment import wording_for
from firsttrip.intents.clauses import LONGEST_MESSAGE, UNSURE
from firsttrip.onboarding import notices, standing
from firsttrip.onboarding.answers import take_answer, take_second_thought
from firsttrip.onboarding.asking import ask_next, next_step
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.questions import answer_questions
from firsttrip.onboarding.record import Driver, Photo
from firsttrip.onboarding.store import Outcome, Store
from firsttrip.onboarding.turn import CITY, PERSON, PHOTO, Heard, Turn
from firsttrip.yesno import AnswerInterpreter

_AWAY = timedelta(hours=12)
_UNCLEAR_BEFORE_OFFER = 2
_COMMAND = re.compile(r"\s*/\w+\s*(?:[{@].*)?", re.DOTALL)


class Conversation:
    def __init__(self, project: Project, store: Store, interpreter: AnswerInterpreter) -> None:
        self._project, self._store, self._interpreter = project, store, interpreter

    def respond(self, driver_id: str, heard: Heard) -> Outcome:
        """The `replies` to send, the question that they end in, and what the channel and the NLG need to know."""
        return self._store.take_turn(driver_id, heard.id, heard.text, lambda driver: self._respond(driver, heard))

    def _respond(self, driver: Driver, heard: Heard) -> Outcome:
        turn = Turn(self._project, self._interpreter, driver, heard, now())
        if driver.handed_over:
            driver.photos += [Photo(url, turn.time) for url in heard.photos]
        else:
            _catch_up(turn)
            if heard.event:
                notices.announce(turn, heard.event)
            else:
                _converse(turn)
            driver.last_turn_at = turn.time
        if (stage := standing.stage(turn)) != driver.stage:
            driver.stage, driver.stage_since = stage, turn.time
        offer = turn.wording("offer_person") if driver.open_question == PERSON else None
        return {
            "replies": turn.replies,
            "open_question": driver.open_question,
            "question": turn.question_about(turn.open_step) if turn.open_step else offer,
            "sombre": any(self._project.responses.news(reply["response"]) == "bad" for reply in turn.replies),
            "awaits_driver": standing.awaits_driver(turn) and driver.person_requested_at != turn.time,
            "handed_over": driver.handed_over,
            "readings": turn.readings,
            **wording_for(driver, self._project.settings, turn.time, is_spoken_to=bool(turn.replies)),
        }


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


def _converse(turn: Turn) -> None:
    driver, heard = turn.driver, turn.heard
    if problem := _why_unreadable(heard):
        turn.say(problem)
        ask_next(turn)
        return
    was_open = driver.open_question
    topics = [step for step in turn.steps if step.id in (was_open, *driver.just_declined)]
    unseen = heard.seen if heard.seen and heard.seen.question != was_open else None
    settled = _take_early_text(turn, unseen.question) if unseen else take_answer(turn)
    asked = answer_questions(turn, settled, topics)
    if heard.has("ask_person") or driver.person_requested_at == turn.time:
        driver.person_requested_at = turn.time
        turn.say("person_requested")
        turn.open(None)
    elif settled or asked:
        ask_next(turn, quietly=not settled and was_open is None)
    elif unseen and unseen.more_coming:
        return
    elif heard.has("goodbye") and not heard.statement and driver.last_turn_at:
        turn.say("goodbye")
        turn.open(None)
    elif was_open == PERSON or (unseen and was_open):
        ask_next(turn)
    elif was_open:
        _ask_back(turn)
    else:
        _resume(turn)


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


def _why_unreadable(heard: Heard) -> str | None:
    if heard.photos:
        return None
    if len(heard.text) > LONGEST_MESSAGE:
        return "too_long"
    if _COMMAND.fullmatch(heard.text):
        return "cannot_help"
    if not heard.clauses:
        return "cannot_read"
    foreign = sum(len(clause.text) for clause in heard.clauses if clause.intent == "other_language")
    return "english_only" if 2 * foreign > len(heard.text) else None


def _ask_back(turn: Turn) -> None:
    """The open question got no clear answer."""
    driver, heard, step = turn.driver, turn.heard, turn.open_step
    if heard.has("greet") and not heard.statement:
        turn.say("welcome_back")
    elif heard.statement or any(clause.asks for clause in heard.clauses) or not step or step.kind == "consent":
        driver.unclear_answers += 1
        if driver.unclear_answers >= _UNCLEAR_BEFORE_OFFER:
            driver.stuck_at = turn.time
            turn.open(PERSON)
        elif driver.open_question != PHOTO:
            turn.say("unknown_city" if not step else "clarify_consent" if step.kind == "consent" else "clarify")
    ask_next(turn)


def _resume(turn: Turn) -> None:
    """No question was open, and the message settled nothing."""
    driver, heard = turn.driver, turn.heard
    if driver.city and not next_step(turn):
        is_small_talk = all(clause.intent in ("thank", "acknowledge") for clause in heard.clauses)
        earlier, driver.revisit_before = driver.revisit_before, turn.time
        step = next_step(turn)
        # "Will do tomorrow" is no reason to go through every no again.
        if is_small_talk or (step and turn.read_about(step).label == "no"):
            driver.revisit_before = earlier
            turn.say("anything_else")
            return
        if all(clause.intent == UNSURE for clause in heard.clauses) and not step:
            turn.say("cannot_help")
    ask_next(turn)
