"""End a turn in its open question, so that the next message has only one to answer."""

from firsttrip.dialogue import standing
from firsttrip.dialogue.turn import Turn
from firsttrip.project.settings import join_words
from firsttrip.project.steps import Step
from firsttrip.understanding.context import CITY, OPT_OUT, PERSON, PHOTO, WHICH_QUESTION


def ask_next(turn: Turn, quietly: bool = False) -> None:
    """With nothing to ask, say why, unless `quietly`."""
    driver = turn.driver
    if driver.open_question == WHICH_QUESTION:
        turn.open(None)
    if driver.open_question == PERSON:
        turn.say("offer_person")
    elif driver.open_question == OPT_OUT:
        turn.say("confirm_opt_out")
    elif driver.open_question == PHOTO:
        turn.say("which_photo", steps=join_words([step.name for step in turn.steps if step.kind == "document"], "or"))
    elif (driver.city is None or driver.open_question == CITY) and not standing.is_refused(turn):
        turn.open(CITY)
        turn.say("ask_city")
    elif step := _still_open(turn) or next_step(turn):
        ask(turn, step)
    elif not quietly:
        standing.say_nothing_to_ask(turn)


def _still_open(turn: Turn) -> Step | None:
    """A no to something that the open step needs takes it off the table."""
    if (step := turn.open_step) and not turn.driver.can_start(step, turn.steps) and turn.message.facts:
        turn.open(None)
    return turn.open_step


def next_step(turn: Turn) -> Step | None:
    """Once a driver is approved, the steps before that are asked about only if one is owed again."""
    if standing.is_refused(turn):
        return None
    return turn.driver.next_step(standing.own_steps(turn), turn.steps)


def ask(turn: Turn, step: Step) -> None:
    driver, seen = turn.driver, turn.message.seen
    never_went_out = seen and seen.question != step.id and not seen.more_coming
    if driver.open_question != step.id or never_went_out:
        standing.say_rejection(turn, step)
        if not turn.has_said("disputed") and any(
            other.kind == "approval" and other.id in step.needs and driver.is_done(other) for other in turn.steps
        ):
            turn.say("approved")
    if step.kind == "consent" and not turn.has_said("clarify_consent"):
        turn.say("disclosure")
    turn.open(step.id)
    turn.say(turn.response_asking(step), step=step.name)
