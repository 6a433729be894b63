"""A driver says that their last answer was about another step, which the reader takes only as news of that step."""

import re
from collections.abc import Iterator, Sequence

from firsttrip.project.steps import Step
from firsttrip.text.plain import plain
from firsttrip.understanding import mentions
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import Act, Fact, StepAnswer

_SAYS_WHAT_IT_WAS_ABOUT = re.compile(
    r"\b(?:meant(?! to\b| i\b)|was (?:talk\w* a?bout|refer\w* to)|(?:that|yes|answer|reply|text) was (?:for|a?bout))\b"
)
_ADDS_TO_IT = re.compile(r"\b(?:too|also|as well|both)\b")
_NAMED_WITHIN = 3  # words


def misplaced_answer(text: str, found: Sequence[Fact], context: Context, steps: Sequence[Step]) -> list[Fact]:
    """It only puts the last yes in doubt, so that a mistake here costs a question and never a record."""
    words = plain(text)
    if not (cue := _SAYS_WHAT_IT_WAS_ABOUT.search(words)) or _ADDS_TO_IT.search(words):
        return []
    places = {step.id: mentions.place_of(words[cue.end() :], step) for step in steps}
    meant = {step for step, place in places.items() if place is not None and place < _NAMED_WITHIN}
    answered = {fact.step for fact in found if isinstance(fact, StepAnswer) and fact.sure}
    last = next(_just_affirmed(context, steps), None)
    if not last or not meant or last in meant | answered:
        return []
    return [StepAnswer(1.0, text, last, "unclear", False), Act(1.0, text, "retract")]


def _just_affirmed(context: Context, steps: Sequence[Step]) -> Iterator[str]:
    plain_steps = {step.id for step in steps if step.kind != "consent" and not step.holds_value}
    return (step.id for step in context.steps if step.recent and step.done and step.id in plain_steps)
