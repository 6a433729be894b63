"""Record the values that a message gives, and let an expiry date lapse."""

from datetime import date, datetime, time, timedelta, timezone

from dateutil import tz

from firsttrip.dialogue import standing
from firsttrip.dialogue.changes import Changes
from firsttrip.dialogue.turn import Turn
from firsttrip.project import held_values
from firsttrip.project.steps import Step
from firsttrip.store.record import DISPUTES, EXPIRED, Alert
from firsttrip.understanding.facts import Value

_REMINDED_AT = time(10)


def take_values(turn: Turn, changes: Changes) -> None:
    """In the steps' order, since one value can bring a later step into play."""
    said, driver = {fact.step: fact for fact in turn.message.all(Value)}, turn.driver
    for step in turn.project.settings.steps:
        if not (fact := said.get(step.id)) or step not in standing.steps_to_report(turn):
            continue
        if fact.value is None:
            changes.unsure_values[step] = fact.readings
        elif not held_values.is_within_bounds(step, fact.value, turn.today):
            changes.out_of_bounds[step] = fact.value
            driver.person_requested_at = turn.time if step.out_of_bounds == "person" else driver.person_requested_at
        else:
            is_change = driver.value(step) not in (None, fact.value) and not step.expiry
            if is_change and standing.is_approved_with(turn, step):
                driver.alerts.append(Alert(DISPUTES, turn.time, step.id))
                changes.disputed.append(step)
            turn.record(step, "yes", turn.question_about(step), fact.words, fact.value)
            changes.valued[step] = fact.value
    if driver.open_question not in turn.OWN_QUESTIONS and not turn.open_step:
        turn.open(None)


def lapse(turn: Turn) -> list[Step]:
    """Open the steps again whose date has passed."""
    expired = [step for step, day in _expiries(turn) if day < turn.today]
    for step in expired:
        turn.record(step, None, EXPIRED)
    return expired


def expiring(turn: Turn) -> list[tuple[Step, date]]:
    return [(step, day) for step, day in _expiries(turn) if (day - turn.today).days <= step.remind_days]


def next_expiry_notice(turn: Turn) -> datetime | None:
    """The reminder ahead of a date, or else the morning after it."""
    zone = tz.gettz(turn.project.settings.timezone_of(turn.driver.city))
    days = []
    for step, day in _expiries(turn):
        given = next(answer.time for answer in reversed(turn.driver.answers) if answer.step == step.id).date()
        if day.year < date.max.year:
            days += [max(day - timedelta(step.remind_days), given + timedelta(1)), day + timedelta(1)]
    moments = [datetime.combine(day, _REMINDED_AT, zone).astimezone(timezone.utc).replace(tzinfo=None) for day in days]
    return min((moment for moment in moments if moment > turn.time), default=None)


def _expiries(turn: Turn) -> list[tuple[Step, date]]:
    return [(step, date.fromisoformat(day)) for step in turn.steps if step.expiry and (day := turn.driver.value(step))]
