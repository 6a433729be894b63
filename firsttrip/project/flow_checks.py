"""Mistakes in a flow, each after the key that it stands under."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import islice, product

from firsttrip.project import held_values
from firsttrip.project.steps import CITY_KEY, Step
from firsttrip.text.plain import plain

_RESERVED = ("city", "person", "photo", "again", "background_check", "staff", "finished", "refused")
# A value fills the placeholder of its name, and these are taken by Rasa or by the conversation.
_NOT_FOR_VALUES = (
    *("text", "image", "buttons", "attachment", "elements", "custom", "response", "template", "approved"),
    *("lead", "place", "step", "steps", "value", "link", "reason", "day", "politeness", "positivity", "reword"),
)
_MOST_CASES = 20_000

Skips = Mapping[str, Sequence[str]]  # each city's


def problems(steps: Sequence[Step], skips: Skips) -> Iterator[str]:
    found = []
    for index, step in enumerate(steps):
        mistakes = [
            *_in_its_place(step, steps, index),
            *_in_its_conditions(step, steps[:index], skips),
            *_in_its_value(step),
        ]
        found += [f"steps.{index}.{mistake}" for mistake in mistakes]
    yield from found
    if not any(".when" in each for each in found):
        reached = _reached(steps, skips)
        for index, step in enumerate(steps):
            if reached is not None and step.id not in reached:
                yield (
                    f"steps.{index}: {step.id} can never be reached, by its when and the cities' skip. "
                    "Loosen one of them, or remove the step"
                )


def _in_its_place(step: Step, steps: Sequence[Step], index: int) -> Iterator[str]:
    earlier = [other.id for other in steps[:index]]
    if step.id in (*earlier, *_RESERVED, *(_NOT_FOR_VALUES if step.holds_value else ())):
        yield f"id: {step.id} is already in use. Give the step another id"
    if step.kind in ("consent", "approval") and any(other.kind == step.kind for other in steps[:index]):
        yield f"kind: only one step can be the {step.kind}. Give this one another kind, or remove it"
    if step.optional and step.kind in ("consent", "approval"):
        yield f"optional: the {step.kind} cannot be optional. Remove this key"
    yield from (
        f"was: {old} is still a step's id. Take it out of was, or rename that step"
        for old in step.was
        if old in [other.id for other in steps]
    )
    for key, names in (("needs", step.needs), ("when", [name for name in step.when if name != CITY_KEY])):
        for name in (name for name in names if name not in earlier):
            cycle = _path(name, step.id, steps, ())
            yield f"{key}: {name} is not an earlier step" + (
                f", and that is a cycle: {' -> '.join([step.id, *cycle])}. Remove one of those links"
                if cycle
                else ". Correct the id, or move that step above this one"
            )


def _path(start: str, end: str, steps: Sequence[Step], passed: tuple[str, ...]) -> tuple[str, ...]:
    """From a step, through what each one depends on."""
    if start == end:
        return (*passed, start)
    following = [
        name for step in steps if step.id == start and start not in passed for name in (*step.needs, *step.when)
    ]
    return next(filter(None, (_path(name, end, steps, (*passed, start)) for name in following)), ())


def _in_its_conditions(step: Step, earlier: Sequence[Step], skips: Skips) -> Iterator[str]:
    possible = {other.id: _outcomes(other) for other in earlier} | {CITY_KEY: list(skips)}
    for name, wanted in step.when.items():
        if name in possible and not possible[name]:
            yield (
                f"when.{name}: only a choice, a yes-no step or the city can be a condition. "
                "Name one of those, or remove it"
            )
        elif name in possible:
            for value in (value for value in wanted or ["(nothing)"] if value not in possible[name]):
                yield f"when.{name}: {value} is not one of {', '.join(possible[name])}. Use one of those"


def _in_its_value(step: Step) -> Iterator[str]:
    if (step.kind == "choice") != bool(step.options) or len(step.options) == 1:
        yield (
            "options: a choice needs at least two, and no other step has any. "
            "Give two or more with kind: choice, or else none"
        )
    words = [plain(word) for key, others in step.options.items() for word in {plain(key), *map(plain, others)}]
    yield from (
        f"options: {word!r} stands for two options. Keep it under one of them"
        for word in sorted(set(words))
        if words.count(word) > 1
    )
    if (step.kind == "value") != bool(step.type):
        yield (
            "type: a value needs one, and no other step has any. "
            "Give date, number, text, email or phone with kind: value, or else none"
        )
    if step.expiry and step.type != "date":
        yield "expiry: only a date can be one. Set type: date, or remove this key"
    given = {key: bound for key, bound in (("min", step.min), ("max", step.max)) if bound}
    measured = {key: held_values.measure(step, bound, date.today()) for key, bound in given.items()}
    for key, bound in measured.items():
        if step.type not in ("date", "number") or bound is None:
            yield (
                f"{key}: a number can be bounded by a number, and a date by today or one such as 2027-03-30. "
                "Give such a bound, or remove this key"
            )
    if len(measured) == 2 and (measured["min"] or 0) > (measured["max"] or 0):
        yield "max: it is less than min. Raise max, or lower min"


def _outcomes(step: Step) -> list[str]:
    return list(step.options) if step.holds_value else ["yes", "no"]


def _reached(steps: Sequence[Step], skips: Skips) -> set[str] | None:
    """By trying every set of answers, or None when there are too many."""
    deciding = [step for step in steps if any(step.id in other.when for other in steps)]
    cases = list(islice(product(skips, *map(_outcomes, deciding)), _MOST_CASES + 1))
    reached = set()
    for city, *outcomes in cases:
        would_say, known = dict(zip((step.id for step in deciding), outcomes, strict=True)), {CITY_KEY: city}
        for step in steps:
            if step.id not in skips[city] and all(known.get(name) in wanted for name, wanted in step.when.items()):
                reached.add(step.id)
                known[step.id] = would_say.get(step.id, "")
    return reached if 0 < len(cases) <= _MOST_CASES else None
