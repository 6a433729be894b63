"""A step's value. It is kept as text: an option's key, an ISO date, a plain number, or an address in its usual form."""

import math
import re
from datetime import date
from typing import Any

from firsttrip.errors import InputError
from firsttrip.project.steps import Step
from firsttrip.text import finding_dates, finding_values
from firsttrip.text.phones import normalise_phone
from firsttrip.text.plain import plain

LONGEST_TEXT = 100


def typed(step: Step, given: str, region: str, today: date) -> str:
    """From a cell of a table, the API or the desk, which hold the value and nothing else."""
    given = " ".join(given.replace("\0", "").split())
    if step.kind == "choice":
        named = [key for key, words in step.options.items() if plain(given) in map(plain, (key, *words))]
        value, wanted = next(iter(named), None), f"one of {', '.join(step.options)}"
    elif step.type == "date":
        days = finding_dates.find(given, today, forward=True, ends=step.expiry)
        is_whole = len(days) == 1 and len(days[0].readings) == 1 and days[0].has_year
        value, wanted = days[0].readings[0].isoformat() if is_whole else None, "a date such as 2027-03-30"
    elif step.type == "number":
        is_number = re.fullmatch(r"-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d+)?", given)
        value, wanted = finding_values.as_text(float(given.replace(",", ""))) if is_number else None, "a number"
    elif step.type == "email":
        value, wanted = given.lower() if finding_values.EMAIL.fullmatch(given) else None, "an email address"
    elif step.type == "phone":
        value, wanted = normalise_phone(given, region), ""
    else:
        value, wanted = given if 0 < len(given) <= LONGEST_TEXT else None, f"text of at most {LONGEST_TEXT} characters"
    if value is None:
        raise InputError(f"{step.name} must be {wanted}, not {given[:40]!r}.")
    if not is_within_bounds(step, value, today):
        raise InputError(f"{step.name} must be {bounds(step, today)}, not {shown(step, value)}.")
    return value


def current(step: Step, value: str) -> str | None:
    """A kept value under the step as it stands now. An option may have been renamed, or the type changed."""
    if step.kind == "choice" and value not in step.options:
        return next((key for key, words in step.options.items() if plain(value) in map(plain, words)), None)
    return None if step.type in ("date", "number") and measure(step, value, date.min) is None else value


def measure(step: Step, value: str, today: date) -> float | None:
    """A number or a date on one scale, or None if it is neither."""
    try:
        if step.type == "date":
            return (today if value == "today" else date.fromisoformat(value)).toordinal()
        return float(value) if math.isfinite(float(value)) else None
    except ValueError:
        return None


def is_within_bounds(step: Step, value: str, today: date) -> bool:
    least, most = (measure(step, bound, today) if bound else None for bound in (_least(step), step.max))
    found = measure(step, value, today)
    return found is None or ((least is None or found >= least) and (most is None or found <= most))


def bounds(step: Step, today: date) -> str:
    words = ("on or after", "on or before") if step.type == "date" else ("at least", "at most")
    given = [(word, bound) for word, bound in zip(words, (_least(step), step.max), strict=True) if bound]
    return " and ".join(f"{word} {shown(step, today.isoformat() if b == 'today' else b)}" for word, b in given)


def shown(step: Step, value: str) -> str:
    if step.type == "date":
        return f"{(day := date.fromisoformat(value)):%B} {day.day}, {day.year}"
    return value.replace("_", " ") if step.kind == "choice" else value


def for_json(step: Step, value: str) -> Any:
    return (float(value) if "." in value else int(value)) if step.type == "number" else value


def _least(step: Step) -> str | None:
    """What has already expired is no value."""
    return step.min or ("today" if step.expiry else None)
