"""Tell a driver where they stand, claiming nothing that the record lacks."""

from firsttrip.onboarding.settings import Step, join_words
from firsttrip.onboarding.turn import Turn


def say_status(turn: Turn) -> None:
    """What staff verified, apart from what the driver said, and then what is left."""
    if not turn.driver.city:
        turn.say("status_not_approved")
        return
    chores = [step for step in turn.steps if step.kind in ("consent", "document", "task")]
    for name, state in (("status_verified", "verified"), ("status_reported", "yes")):
        if names := [step.name for step in chores if turn.driver.state(step) == state]:
            turn.say(name, steps=join_words(names))
    _say_what_is_left(turn)
    if approval := _approval(turn):
        _say_approval(turn, approval)


def say_nothing_to_ask(turn: Turn) -> None:
    """Why the assistant has no question now."""
    driver, approval = turn.driver, _approval(turn)
    if approval and driver.state(approval) == "rejected":
        turn.say("not_approved")
    elif any(step.kind == "requirement" and driver.state(step) in ("no", "rejected") for step in turn.steps):
        turn.say("blocked")
    elif _say_what_is_left(turn):
        turn.say("pause")
    elif approval and not driver.is_done(approval):
        turn.say("waiting_for_approval")
    else:
        turn.say("all_done")


def say_rejection(turn: Turn, step: Step) -> None:
    found = turn.driver.verification(step.id)
    if found and turn.driver.state(step) == "rejected":
        turn.say("status_rejected", step=step.name, reason=found.reason.strip() or "none.")


def _approval(turn: Turn) -> Step | None:
    return next((step for step in turn.steps if step.kind == "approval"), None)


def _say_approval(turn: Turn, approval: Step) -> None:
    waiting = "waiting_for_approval" if turn.driver.can_start(approval, turn.steps) else "status_not_approved"
    turn.say({"verified": "approved", "rejected": "not_approved"}.get(turn.driver.state(approval), waiting))


def _say_what_is_left(turn: Turn) -> bool:
    """The steps on the driver's side of approval."""
    steps, approval = turn.steps, _approval(turn)
    if approval:
        at = steps.index(approval)
        steps = steps[at + 1 :] if turn.driver.is_done(approval) else steps[:at]
    left = [step for step in steps if not turn.driver.is_done(step)]
    for step in left:
        say_rejection(turn, step)
    if left:
        turn.say("status_left", steps=join_words([step.name for step in left]))
    return bool(left)
