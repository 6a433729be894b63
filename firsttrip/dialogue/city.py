"""The driver's city, which decides their facts and some of their steps."""

import re

from firsttrip.dialogue.turn import CITY, Turn
from firsttrip.understanding import mentions

_CHANGES = re.compile(r"\b(?:actually|instead|meant|mistake|wrong|switch|change|mov(?:ed|ing))\b", re.I)
_THE_WORD_CITY = re.compile(r"\bcity\b(?! test)", re.I)


def take_city(turn: Turn) -> bool:
    driver = turn.driver
    if driver.city is None or driver.open_question == CITY:
        return _take_choice(turn)
    text = turn.message.text
    about_city = _THE_WORD_CITY.search(text) or mentions.other_city_in(text, turn.project.settings, driver.city)
    asks_something_else = any(clause.asks and clause.intent.startswith("faq_") for clause in turn.message.clauses)
    changes = turn.message.has("correct_answer") or _CHANGES.search(text)
    if not about_city or not changes or asks_something_else or mentions.steps_in(text, turn.steps):
        return False
    if any(driver.verification(step.id) for step in turn.steps if step.per_city or step.kind == "approval"):
        driver.person_requested_at = turn.time  # what staff decided for one city may not hold in another
    else:
        turn.say("reopen")
        turn.open(CITY)
    return True


def _take_choice(turn: Turn) -> bool:
    driver = turn.driver
    # A bare city's name is also how people ask where the company operates.
    stated = [c for c in turn.message.clauses if not c.asks and (c.intent == "faq_cities" or "faq_" not in c.intent)]
    named = mentions.cities_in(" ".join(clause.text for clause in stated), turn.project.settings)
    if len(named) != 1:
        return False
    for step in turn.steps:
        if step.per_city and driver.answer(step.id) and named != [driver.city]:
            turn.record(step, None)
    driver.city, driver.stuck_at = named[0], None
    turn.say("noted_city")
    turn.open(None)
    return True
