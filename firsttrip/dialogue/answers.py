"""Record what a message says of the steps. Nothing is recorded on a guess."""

from firsttrip.clock import epoch_seconds
from firsttrip.dialogue import standing
from firsttrip.dialogue.changes import Changes
from firsttrip.dialogue.turn import Turn
from firsttrip.project.steps import Step
from firsttrip.store.record import DISPUTES, SKIPPED, WITHDREW, Alert
from firsttrip.understanding import thresholds
from firsttrip.understanding.context import CITY
from firsttrip.understanding.facts import Act, Age, City, Skip, StepAnswer, Value


def take_withdrawal(turn: Turn, changes: Changes) -> None:
    """At any stage, and also from a driver who cannot be answered."""
    message = turn.message
    for step in (step for step in turn.steps if step.kind == "consent"):
        refusals = [
            fact for fact in message.all(StepAnswer) if (fact.step, fact.value, fact.sure) == (step.id, "no", True)
        ]
        said = [*(act for act in message.all(Act) if act.name == "withdraw"), *refusals]
        if said and (turn.is_answered or turn.driver.state(step) == "yes"):
            if turn.driver.state(step) == "yes":
                turn.driver.alerts.append(Alert(WITHDREW, turn.time, step.id))
            turn.record(step, "no", turn.question_about(step), said[0].words)
            changes.noted[step] = "no"
            changes.disputed += [step] if standing.is_approved_with(turn, step) else []


def take_answers(turn: Turn, changes: Changes) -> None:
    said = {fact.step: fact for fact in turn.message.all(StepAnswer)}
    skipped = {fact.step for fact in turn.message.all(Skip)}
    for step in standing.steps_to_report(turn):
        fact = _by_age(turn, changes, step, said.get(step.id))
        if fact and fact is not said.get(step.id):
            changes.computed[step.id] = fact
        if step in changes.noted or step in changes.filed or (turn.message.other_files and step.kind == "document"):
            continue
        if step.holds_value:  # only its own value makes it done, and a no says that there is none to give
            is_turned_down = fact and (fact.value, fact.sure) == ("no", True) and step.id == changes.asked
            fact = fact if is_turned_down and not turn.driver.is_done(step) and not turn.message.all(Value) else None
        if fact and step.kind == "consent":
            _take_consent(turn, changes, step, fact)
        elif fact and fact.sure and fact.value != "unclear":
            _take_sure(turn, changes, step, fact)
        elif fact and step.id not in skipped:
            _take_doubtful(turn, changes, step, fact)
        if step.id in skipped and step not in changes.noted and not turn.driver.is_done(step):
            turn.record(step, "no" if turn.driver.state(step) == "no" else None, SKIPPED)
            changes.skipped.append(step)
    if turn.message.has("retract") and not (
        changes.settled or changes.disputed or changes.unsure_values or changes.out_of_bounds or turn.message.all(City)
    ):
        _take_back_last(turn, changes)


def _by_age(turn: Turn, changes: Changes, step: Step, fact: StepAnswer | None) -> StepAnswer | None:
    """A stated age is compared exactly. Before the city is known, it settles a step only if all cities agree."""
    cities = [turn.driver.city] if turn.driver.city else [*turn.project.settings.cities]
    needed = [age for city in cities if (age := thresholds.least_age(turn.question_about(step, city)))]
    ages = turn.message.all(Age)
    if step.kind != "requirement" or not needed:
        return fact
    if len(ages) != 1:
        as_read = thresholds.least_age(turn.question_about(step, changes.city_before))
        return fact if {*needed} == {as_read} else None
    value = "yes" if ages[0].least >= max(needed) else "no" if ages[0].most < min(needed) else "unclear"
    label = "middle" if value == "unclear" else value
    return StepAnswer(ages[0].confidence, ages[0].words, step.id, value, True, {label: 1.0})


def _take_consent(turn: Turn, changes: Changes, step: Step, fact: StepAnswer) -> None:
    """It counts only in explicit words, right after the disclosure. Willingness after a no brings that again."""
    if fact.explicit and fact.sure and changes.asked == changes.was_open == step.id and turn.driver.city:
        question = f"{turn.wording('disclosure')} {turn.wording(f'ask_{step.id}')}"
        turn.record(step, "yes", question, fact.words)
        changes.noted[step] = "yes"
    elif fact.value == "yes" and fact.sure and turn.driver.state(step) == "no" and changes.was_open != step.id:
        _reopen(turn, changes, step)
    elif fact.value == "no" and turn.driver.state(step) == "yes":  # perhaps a withdrawal
        changes.doubted.append(step)


def _take_sure(turn: Turn, changes: Changes, step: Step, fact: StepAnswer) -> None:
    driver, state = turn.driver, turn.driver.state(step)
    if fact.value == "yes" and _is_rejected_unawares(turn, step):
        return
    if changes.early and step.id == changes.asked and state in ("yes", "no"):  # a second text about one question
        if fact.value != state:
            _reopen(turn, changes, step)
        return
    if fact.value == "no" and (state == "verified" or (state == "yes" and standing.is_approved_with(turn, step))):
        driver.alerts.append(Alert(DISPUTES, turn.time, step.id))
        changes.disputed.append(step)
    if fact.value != driver.said(step) or state == "rejected" or step == turn.open_step:
        turn.record(step, fact.value, turn.question_about(step), fact.words)
    if step not in changes.disputed:
        changes.noted[step] = fact.value


def _take_doubtful(turn: Turn, changes: Changes, step: Step, fact: StepAnswer) -> None:
    state = turn.driver.state(step)
    if turn.message.has("retract") and state in ("yes", "no"):
        _reopen(turn, changes, step)
    elif (
        step.id != changes.asked
        and state not in (fact.value, "verified")
        and (fact.value, state) != ("unclear", "unanswered")
    ):
        changes.doubted.append(step)


def _take_back_last(turn: Turn, changes: Changes) -> None:
    answered = [step for answer in turn.driver.answers if (step := turn.step(answer.step)) and answer.value]
    if any(reply.response == "utter_noted_city" for reply in turn.last_replies) or not answered:
        changes.reopened = True
        turn.open(CITY if len(turn.project.settings.cities) > 1 else None)
    elif turn.driver.state(last := answered[-1]) in ("yes", "no") and not standing.is_approved_with(turn, last):
        if any(answer.step == last.id and answer.time == turn.driver.last_turn_at for answer in turn.driver.answers):
            _reopen(turn, changes, last)
        else:  # an older answer stands until it is given again
            changes.doubted.append(last)


def _reopen(turn: Turn, changes: Changes, step: Step) -> None:
    """An answer in doubt stops counting until it is given again."""
    turn.record(step, None)
    turn.open(step.id)
    changes.reopened = True


def _is_rejected_unawares(turn: Turn, step: Step) -> bool:
    """A yes from before the driver was told of a rejection is about the rejected document."""
    found, seen = turn.driver.verification(step.id), turn.message.seen
    return bool(found and seen and not found.accepted and epoch_seconds(found.time) > seen.sent_at)
