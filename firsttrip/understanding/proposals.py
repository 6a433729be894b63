"""Every value that a message could give each step, worded for the reader to accept or turn down."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from firsttrip.project import held_values
from firsttrip.project.steps import Step
from firsttrip.text import finding_dates, finding_values
from firsttrip.text.plain import plain
from firsttrip.understanding import mentions
from firsttrip.understanding.classifier import embed
from firsttrip.understanding.context import Context, StepInView

_IN_ONE_PASS, _MOST_WORDS = 8, 30
_CLOSE, _NEAR = 0.5, 0.3
_LOOKS_BACK = re.compile(r"\b(?:when (?:did|was|were)|(?:date|day) (?:did|was|were)|born|birth\w*|issued|since|dob)\b")
_IS_AN_END = re.compile(r"\b(?:expir\w*|exp|until|till?|thru|through|valid|ends?|runs? out|renew\w*|lapses?)\b")
_PLACES = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "middle": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3}
_PLACES |= {"last": -1, "latter": -1, "former": 0}


@dataclass(frozen=True)
class Proposal:
    """`readings` are what its `words` can mean: two for a date such as 3/4, and none for one that is not whole."""

    step: Step
    words: str
    readings: tuple[str, ...]
    wording: str
    is_all_that_was_said: bool = False

    def has_the_words_of(self, other: "Proposal") -> bool:
        return self.step != other.step and self.words == other.words and self.step.type == other.step.type


def of_values(text: str, names: Sequence[str], context: Context, steps: Sequence[Step], region: str) -> list[Proposal]:
    """`names` are the words that the reader marked as free text."""
    views, found = {view.id: view for view in context.steps}, []
    for step in (step for step in steps if step.holds_value and step.id in views):
        view = views[step.id]
        lead = "asked" if step.id == context.open else "just" if view.recent else "done" if view.done else ""
        if step.kind == "choice":
            options = _options(text, step, view, step.id == context.open)
            found += [Proposal(step, key, (key,), f"{lead} {step.name} {hint}", bare) for key, hint, bare in options]
            continue
        candidates = dict(_candidates(text, names, step, view, context, region))
        found += [
            Proposal(step, words, readings, f"{lead} {step.name} is {words}", _is_all(text, words, step))
            for words, readings in list(candidates.items())[-_IN_ONE_PASS:]
        ]
    return found


def in_passes(found: Sequence[Proposal]) -> list[list[Proposal]]:
    """A step's proposals are read side by side."""
    passes: list[list[Proposal]] = []
    for step in dict.fromkeys(each.step for each in found):
        theirs = [each for each in found if each.step == step]
        if passes and len(passes[-1]) + len(theirs) <= _IN_ONE_PASS:
            passes[-1] += theirs
        else:
            passes.append(theirs)
    return passes


def _options(text: str, step: Step, view: StepInView, is_open: bool) -> Iterator[tuple[str, str, bool]]:
    """Each with a word for how like the message it is. The sentence encoder knows more brands than the reader."""
    words = plain(text).split()[:_MOST_WORDS]
    names = {key: (key.replace("_", " "), *others) for key, others in step.options.items()}
    named = [key for key in names if mentions.is_in(text, names[key])]
    # A word that names one option says nothing for the others, however alike they are.
    rest = [word for word in words if not any(mentions.is_in(word, names[key]) for key in named)]
    phrases = np.array([embed(phrase) for phrase in {" ".join(rest), *(word for word in rest if len(word) > 2)}])
    likeness = {key: max(float((phrases @ embed(name)).max()) for name in names[key]) for key in names}
    as_asked = sorted(names, key=lambda key: mentions.first_place(view.question, names[key]) or 0)
    places = [_PLACES[word] for word in words if is_open and _PLACES.get(word, len(names)) < len(names)]
    ranked = sorted(names, key=lambda key: (key not in named, -likeness[key]))[:_IN_ONE_PASS]
    exact = [key for key in names if plain(text) in map(plain, names[key]) and "?" not in text]
    for key in (key for key in names if key in ranked):
        is_nearest = key == next((other for other in ranked if other not in named), None)
        hint = "close" if likeness[key] >= _CLOSE else "near" if likeness[key] >= _NEAR else "far"
        hint = "named" if key in named else hint if is_nearest else "is"
        place = "counted" if any(as_asked[at] == key for at in places) else ""
        yield key, f"{place} {hint} {' '.join(names[key][:3])}", key in exact


def _candidates(
    text: str, names: Sequence[str], step: Step, view: StepInView, context: Context, region: str
) -> Iterator[tuple[str, tuple[str, ...]]]:
    if step.type == "text":
        yield from ((name, (name,)) for name in names if len(name) <= held_values.LONGEST_TEXT)
    elif step.type == "date":
        is_end = step.expiry or bool(_IS_AN_END.search(plain(f"{view.question} {step.name} {text}")))
        looks_back = _LOOKS_BACK.search(plain(view.question)) or (
            _IS_AN_END.search(plain(view.question)) and "expired" in plain(text)
        )
        offered = context.offered_days if step.id == context.open else ()
        place = _PLACES.get(" ".join(word for word in plain(text).split() if word not in ("the", "one")), len(offered))
        if offered and place < len(offered):  # "the second" is a place in the list, and perhaps a day as well
            by_day = [day for day in offered if day.day == place + 1 and "one" not in plain(text).split()]
            yield text, tuple(day.isoformat() for day in dict.fromkeys([offered[place], *by_day]))
            return
        for day in finding_dates.find(text, context.today, not looks_back, is_end):
            readings = finding_dates.narrowed(day, offered) if offered else day.readings
            yield day.words, tuple(each.isoformat() for each in readings)
    else:
        found = finding_values.FINDERS[step.type or ""](text, region)
        yield from ((each.words, (each.value,)) for each in found)


def _is_all(text: str, words: str, step: Step) -> bool:
    """Not of free text, which could as well be "hold on"."""
    return step.type != "text" and "?" not in text and plain(text) == plain(words)
