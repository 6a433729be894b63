"""Choose the approved responses that follow an update."""

from firsttrip.dialogue import notices
from firsttrip.dialogue.asking import ask_next, next_step
from firsttrip.dialogue.questions import answer_questions
from firsttrip.dialogue.turn import PERSON, PHOTO, Turn
from firsttrip.dialogue.update import Update
from firsttrip.understanding.clauses import UNSURE

_UNCLEAR_BEFORE_OFFER = 2


def respond(turn: Turn, done: Update) -> None:
    if turn.message.event:
        notices.announce(turn, turn.message.event)
    elif done.unreadable:
        turn.say(done.unreadable)
        ask_next(turn)
    elif turn.message.aside:
        ask_next(turn, quietly=True)
    else:
        _reply(turn, done)


def _reply(turn: Turn, done: Update) -> None:
    driver, message = turn.driver, turn.message
    asked = answer_questions(turn, done.settled, done.topics)
    if driver.person_requested_at == turn.time:
        turn.say("person_requested")
        turn.open(None)
    elif message.in_form:
        return
    elif done.settled or asked:
        ask_next(turn, quietly=not done.settled and done.was_open is None)
    elif done.unseen and done.unseen.more_coming:
        return
    elif message.has("goodbye") and not message.statement and driver.last_turn_at:
        turn.say("goodbye")
        turn.open(None)
    elif done.was_open == PERSON or (done.unseen and done.was_open):
        ask_next(turn)
    elif done.was_open:
        _ask_back(turn)
    else:
        _resume(turn)


def _ask_back(turn: Turn) -> None:
    """The open question got no clear answer."""
    driver, message, step = turn.driver, turn.message, turn.open_step
    if message.has("greet") and not message.statement:
        turn.say("welcome_back")
    elif message.statement or any(clause.asks for clause in message.clauses) or not step or step.kind == "consent":
        driver.unclear_answers += 1
        if driver.unclear_answers >= _UNCLEAR_BEFORE_OFFER:
            driver.stuck_at = turn.time
            turn.open(PERSON)
        elif driver.open_question != PHOTO:
            turn.say("unknown_city" if not step else "clarify_consent" if step.kind == "consent" else "clarify")
    ask_next(turn)


def _resume(turn: Turn) -> None:
    """No question was open, and the message settled nothing."""
    driver, message = turn.driver, turn.message
    if driver.city and not next_step(turn):
        is_small_talk = all(clause.intent in ("thank", "acknowledge") for clause in message.clauses)
        earlier, driver.revisit_before = driver.revisit_before, turn.time
        step = next_step(turn)
        # "Will do tomorrow" is no reason to go through every no again.
        if is_small_talk or (step and turn.read_about(step).label == "no"):
            driver.revisit_before = earlier
            turn.say("anything_else")
            return
        if all(clause.intent == UNSURE for clause in message.clauses) and not step:
            turn.say("cannot_help")
    ask_next(turn)
