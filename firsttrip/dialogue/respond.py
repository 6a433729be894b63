"""Choose the approved responses that follow an update: what was noted, the answers, and then one question."""

from firsttrip.dialogue import notices, requests
from firsttrip.dialogue.asking import ask, ask_next, next_step
from firsttrip.dialogue.changes import Changes
from firsttrip.dialogue.turn import Turn
from firsttrip.project.settings import join_words
from firsttrip.understanding.context import OPT_OUT, PERSON
from firsttrip.understanding.facts import Day, StepAnswer, Unreadable

_UNCLEAR_BEFORE_OFFER = 2
_FAREWELLS = ("utter_gave_up", "utter_reminder_set")


def respond(turn: Turn, changes: Changes) -> None:
    driver, message = turn.driver, turn.message
    if changes.opts_out or not turn.is_answered:
        return
    if driver.last_turn_at is None:
        turn.say("welcome")
    if message.event:
        notices.announce(turn, message.event)
        return
    before = len(turn.replies)
    if message.masked:
        turn.say("private_number")
    for fact in message.all(Unreadable):
        turn.say(fact.reason)
    _acknowledge(turn, changes)
    if not message.aside:
        requests.answer(turn)
    _close(turn, changes, has_spoken=len(turn.replies) > before or message.aside or message.has("repeat"))


def _acknowledge(turn: Turn, changes: Changes) -> None:
    if changes.city_noted:
        turn.say("noted_city")
    if changes.city_unserved:
        turn.say("unknown_city")
    if changes.filed:
        turn.say("photo_filed", step=join_words([step.name for step in changes.filed]))
    if changes.photos == "left unfiled":
        turn.say("photo_unfiled")
    for step, value in changes.noted.items():
        if step.kind == "consent" and value == "yes":
            turn.say("noted_consent")
        elif step.kind == "requirement" and [*changes.noted] == [turn.step(changes.asked)]:
            turn.say(f"noted_{value}")
    for value, done, met in (("yes", "noted_done", "noted_met"), ("no", "noted_not_done", "noted_not_met")):
        steps = [step for step, noted in changes.noted.items() if noted == value]
        if (names := [s.name for s in steps if s.kind == "requirement" or s in changes.disputed]) and not turn.has_said(
            f"noted_{value}"
        ):
            turn.say(met, step=join_words(names))
        if names := [step.name for step in steps if step.kind in ("document", "task")]:
            turn.say(done, step=join_words(names))
    declined = [step for step, value in changes.noted.items() if value == "no" and step not in changes.disputed]
    for step in declined:
        if (step.kind in ("consent", "requirement") or step == declined[0]) and turn.can_say(f"help_{step.id}"):
            turn.say(f"help_{step.id}")
    if changes.skipped:
        turn.say("skipped", step=join_words([step.name for step in changes.skipped]))
    if changes.reopened:
        turn.say("reopen")
    if changes.disputed:
        turn.say("disputed", step=join_words([step.name for step in changes.disputed]))


def _close(turn: Turn, changes: Changes, has_spoken: bool) -> None:
    """End in the one question that the next message will answer, or in none."""
    driver, message = turn.driver, turn.message
    more_coming = message.seen and message.seen.more_coming
    needs_person = driver.person_requested_at == turn.time
    if needs_person and changes.noted and not message.has("give_up", "later", "complaint") and next_step(turn):
        turn.say("person_flagged")  # one step's trouble need not hold up the others
        ask_next(turn)
    elif needs_person:
        turn.say("person_requested")
        turn.open(None)
    elif message.gets_texts and message.has("maybe_opt_out") and changes.asked != OPT_OUT:
        turn.open(OPT_OUT)
        ask_next(turn)
    elif message.in_form or (changes.early and more_coming and not has_spoken and not changes.settled):
        return
    elif changes.disputed or message.has("give_up", "later") or (message.has("goodbye") and not has_spoken):
        _take_leave(turn, changes)
    elif changes.photo_awaited and driver.city:
        turn.open(changes.photo_awaited.id)
        turn.say("send_photo", step=changes.photo_awaited.name)
    elif changes.doubted and driver.city and not changes.reopened and changes.photos != "unknown":
        _check(turn, changes)
    elif has_spoken or changes.settled:
        ask_next(turn, quietly=not changes.settled and changes.was_open is None)
    elif changes.was_open in (PERSON, OPT_OUT) or (changes.early and changes.was_open):
        ask_next(turn)
    elif changes.was_open:
        _ask_back(turn)
    else:
        _resume(turn)


def _take_leave(turn: Turn, changes: Changes) -> None:
    """With no question open, or the "ok" that follows would answer it."""
    turn.open(None)
    if turn.message.has("give_up"):
        turn.say("gave_up")
    elif changes.reminder:
        turn.say("reminder_set", day=f"{changes.reminder:%A, %B} {changes.reminder.day}")
    elif not changes.disputed:
        turn.say("goodbye")


def _check(turn: Turn, changes: Changes) -> None:
    """Name the steps that the message may be about, and ask about the first."""
    open_too = [s for fact in turn.message.all(StepAnswer) if (s := turn.step(fact.step)) and s == turn.open_step]
    steps = [*changes.doubted, *(step for step in open_too if step not in changes.doubted)]
    turn.say("unsure_which" if len(steps) > 1 else "unsure", steps=join_words([step.name for step in steps[:3]], "or"))
    ask(turn, steps[0])


def _ask_back(turn: Turn) -> None:
    """The open question got no clear answer."""
    driver, message, step = turn.driver, turn.message, turn.open_step
    if message.has("greet"):
        turn.say("welcome_back")
    elif not message.has("thanks") or (step and step.kind == "consent"):
        driver.unclear_answers += 1
        if driver.unclear_answers >= _UNCLEAR_BEFORE_OFFER:
            driver.stuck_at = turn.time
            turn.open(PERSON)
        elif step and step.kind == "consent":
            turn.say("clarify_consent")
        elif step and message.all(StepAnswer):
            turn.say("clarify")
    ask_next(turn)


def _resume(turn: Turn) -> None:
    """No question was open, and the message settled nothing."""
    driver = turn.driver
    has_left = any(reply.response in _FAREWELLS for reply in turn.last_replies) and not turn.message.has("greet")
    is_done_for_now = driver.city and not next_step(turn)
    if has_left or (is_done_for_now and (turn.message.has("thanks") or turn.message.all(Day))):
        turn.say("anything_else")  # no reason to go through every no again
        return
    if is_done_for_now:
        driver.revisit_before = turn.time
    ask_next(turn)
