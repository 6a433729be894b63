"""Change the driver's record by the facts of a message."""

from datetime import date, datetime, time, timedelta, timezone

from dateutil import tz

from firsttrip.dialogue import answers, photos, standing, values
from firsttrip.dialogue.changes import Changes
from firsttrip.dialogue.turn import Turn
from firsttrip.understanding import facts
from firsttrip.understanding.context import CITY, OPT_OUT, PERSON, PHOTO, WHICH_QUESTION

_AWAY = timedelta(hours=12)
_REMINDED_AT = time(10)
_SOONEST_REMINDER, _LATEST_REMINDER = timedelta(hours=4), timedelta(days=60)


def update(turn: Turn) -> Changes:
    driver, message = turn.driver, turn.message
    if turn.is_answered:
        _catch_up(turn)
    asked = message.seen.question if message.seen else driver.open_question
    changes = Changes(
        asked,
        driver.open_question,
        asked != driver.open_question,
        driver.city or next(iter(turn.project.settings.cities)),
    )
    changes.expired = values.lapse(turn) if turn.is_answered else []
    if message.event:
        return changes
    _take_requests(turn, changes)
    answers.take_withdrawal(turn, changes)
    photos.take_photos(turn, changes)
    if turn.is_answered and not standing.is_refused(turn):
        _take_city(turn, changes)
        values.take_values(turn, changes)
        answers.take_answers(turn, changes)
    if message.has("give_up") or changes.settled or message.has("status", "later"):
        driver.gave_up = message.has("give_up")
    if turn.is_answered and standing.awaits_driver(turn):
        _plan_reminder(turn, changes)
    return changes


def _catch_up(turn: Turn) -> None:
    """Bring the record in line with the time, and with what changed since the last turn."""
    driver, cities = turn.driver, turn.project.settings.cities
    if driver.city not in cities:
        driver.city = next(iter(cities)) if len(cities) == 1 else None
    if driver.last_turn_at and turn.time - driver.last_turn_at > _AWAY:
        driver.revisit_before = turn.time
    if driver.open_question == PHOTO and not driver.unfiled_photos:
        turn.open(None)
    step = turn.open_step
    is_moot = not step or not driver.city or driver.state(step) == "verified" or standing.is_refused(turn)
    is_moot = is_moot or [reply.response for reply in turn.last_replies[-1:]] == ["utter_expiring"]  # it asked nothing
    if is_moot and driver.open_question not in turn.OWN_QUESTIONS:
        turn.open(None)


def _take_requests(turn: Turn, changes: Changes) -> None:
    """Any reply closes an offer, so that a driver is never stuck on one."""
    driver, message = turn.driver, turn.message
    confirms = changes.asked == OPT_OUT and message.has("accept", "maybe_opt_out") and not message.has("decline")
    confirms = confirms and not message.repeated  # as an auto-reply would
    changes.opts_out = message.gets_texts and not message.muted and (confirms or message.has("opt_out"))
    if message.has("person") or (changes.asked == PERSON and message.has("accept")):
        driver.person_requested_at = turn.time
    if driver.open_question in (PERSON, OPT_OUT, WHICH_QUESTION) and not changes.early and not message.has("repeat"):
        turn.open(None)


def _take_city(turn: Turn, changes: Changes) -> None:
    driver = turn.driver
    for fact in turn.message.all(facts.City):
        if not fact.key:
            changes.city_unserved = True
        elif fact.key != driver.city and _is_settled_in_city(turn):
            driver.person_requested_at = turn.time  # what staff decided for one city may not hold in another
        elif fact.key != driver.city or changes.asked == CITY:
            for step in turn.steps:
                if step.per_city and driver.answer(step.id) and driver.city not in (None, fact.key):
                    turn.record(step, None)
            driver.city, driver.stuck_at, changes.city_noted = fact.key, None, True
            turn.open(None)


def _is_settled_in_city(turn: Turn) -> bool:
    decided = (turn.driver.verification(step.id) for step in turn.steps if step.per_city or step.kind == "approval")
    return turn.driver.city is not None and any(decided)


def _plan_reminder(turn: Turn, changes: Changes) -> None:
    """On the day that they ask for, or on the one after a promise."""
    driver, days = turn.driver, [date.fromisoformat(day.date) for day in turn.message.all(facts.Day)]
    if not days or not turn.message.gets_texts or not (turn.message.has("later") or "no" in changes.noted.values()):
        return
    day = days[-1] if turn.message.has("later") else min(days) + timedelta(1)
    zone = tz.gettz(turn.project.settings.timezone_of(driver.city))
    moment = datetime.combine(day, _REMINDED_AT, zone).astimezone(timezone.utc).replace(tzinfo=None)
    if moment < turn.time + _LATEST_REMINDER:
        driver.remind_at = max(moment, turn.time + _SOONEST_REMINDER)
        changes.reminder = day if moment > turn.time else None
