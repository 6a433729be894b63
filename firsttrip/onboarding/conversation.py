"""The policy: what the assistant says to each message."""

from datetime import timedelta

from firsttrip.intents.clauses import LONGEST_MESSAGE, UNSURE
from firsttrip.onboarding import standing
from firsttrip.onboarding.answers import take_answer
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.questions import answer_questions
from firsttrip.onboarding.record import Driver
from firsttrip.onboarding.settings import Step
from firsttrip.onboarding.store import Outcome, Store, now
from firsttrip.onboarding.turn import CITY, PERSON, Heard, Turn
from firsttrip.yesno import AnswerInterpreter

_AWAY = timedelta(hours=12)
_UNCLEAR_BEFORE_OFFER = 2


class Conversation:
    def __init__(self, project: Project, store: Store, interpreter: AnswerInterpreter) -> None:
        self._project, self._store, self._interpreter = project, store, interpreter

    def respond(self, driver_id: str, heard: Heard) -> Outcome:
        """The `replies` to send, the yes-no `question` that they end in, the `readings` made, and the `levels`."""
        return self._store.take_turn(driver_id, heard.id, heard.text, lambda driver: self._respond(driver, heard))

    def _respond(self, driver: Driver, heard: Heard) -> Outcome:
        turn = Turn(self._project, self._interpreter, driver, heard, now())
        if not driver.handed_over:
            _converse(turn)
        driver.last_heard_at = turn.time
        question = turn.wording("offer_person") if driver.open_question == PERSON else None
        return {
            "replies": turn.replies,
            "asks": driver.open_question is not None,
            "question": turn.question_about(turn.open_step) if turn.open_step else question,
            "readings": turn.readings,
            "levels": self._project.settings.social.dict(),
        }


def _converse(turn: Turn) -> None:
    driver, heard = turn.driver, turn.heard
    _catch_up(turn)
    if problem := _why_unreadable(heard):
        turn.say(problem)
        _ask_next(turn)
        return
    was_open = driver.open_question
    settled = take_answer(turn)
    asked = answer_questions(turn, settled)
    if heard.has("ask_person") or driver.person_requested_at == turn.time:
        driver.person_requested_at = turn.time
        turn.say("person_requested")
        turn.open(None)
    elif not asked and not settled and heard.has("goodbye") and not heard.statement and driver.last_heard_at:
        turn.say("goodbye")
        turn.open(None)
    elif settled or asked or was_open == PERSON:
        _ask_next(turn, quietly=not settled and was_open is None)
    elif was_open:
        _ask_back(turn)
    else:
        _resume(turn)


def _catch_up(turn: Turn) -> None:
    """Greet a new driver, and bring the record in line with the time and with what changed since the last turn."""
    driver, cities = turn.driver, turn.project.settings.cities
    if driver.city not in cities:
        driver.city = next(iter(cities)) if len(cities) == 1 else None
    if driver.last_heard_at is None:
        turn.say("welcome")
    elif turn.time - driver.last_heard_at > _AWAY:
        driver.revisit_before = turn.time
    step = turn.open_step
    if driver.open_question not in (CITY, PERSON) and (not step or not driver.city or driver.state(step) == "verified"):
        turn.open(None)


def _why_unreadable(heard: Heard) -> str | None:
    if len(heard.text) > LONGEST_MESSAGE:
        return "too_long"
    if heard.text.lstrip().startswith("/"):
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
            turn.open(PERSON)
        else:
            turn.say("unknown_city" if not step else "clarify_consent" if step.kind == "consent" else "clarify")
    _ask_next(turn)


def _resume(turn: Turn) -> None:
    """No question was open, and the message settled nothing."""
    heard = turn.heard
    if all(clause.intent in ("thank", "acknowledge") for clause in heard.clauses) and not _has_new_question(turn):
        turn.say("anything_else")
        return
    turn.driver.revisit_before = turn.time
    if all(clause.intent == UNSURE for clause in heard.clauses) and not _has_new_question(turn):
        turn.say("cannot_help")
    _ask_next(turn)


def _has_new_question(turn: Turn) -> bool:
    return not turn.driver.city or _next_step(turn) is not None


def _ask_next(turn: Turn, quietly: bool = False) -> None:
    """End the turn in its open question, so that the next message has only one to answer."""
    driver = turn.driver
    if driver.open_question == PERSON:
        turn.say("offer_person")
    elif driver.city is None or driver.open_question == CITY:
        turn.open(CITY)
        turn.say("ask_city")
    elif step := turn.open_step or _next_step(turn):
        _ask(turn, step)
    elif not quietly:
        standing.say_nothing_to_ask(turn)


def _next_step(turn: Turn) -> Step | None:
    """Once staff have decided, the steps before their decision are no longer asked about."""
    steps = turn.steps
    for at, step in enumerate(steps):
        if step.kind == "approval" and turn.driver.state(step) != "unanswered":
            return turn.driver.next_step(steps[at:]) if turn.driver.is_done(step) else None
    return turn.driver.next_step(steps)


def _ask(turn: Turn, step: Step) -> None:
    if turn.driver.open_question != step.id:
        standing.say_rejection(turn, step)
        if any(other.kind == "approval" and other.id in step.needs for other in turn.steps):
            turn.say("approved")
    if step.kind == "consent" and not turn.has_said("clarify_consent"):
        turn.say("disclosure")
    turn.open(step.id)
    turn.say(f"ask_{step.id}")
