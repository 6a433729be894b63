"""The reader's scores as facts about steps."""

from collections.abc import Iterator
from dataclasses import dataclass

from firsttrip.project.steps import Step
from firsttrip.text import dates
from firsttrip.text.plain import plain
from firsttrip.understanding import consent, thresholds
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import StepAnswer
from firsttrip.understanding.reader import Odds, Scores
from firsttrip.yesno import AnswerInterpreter, rules

SURE, WORTH_ASKING = 0.75, 0.35

_SURE_UNASKED = 0.85
_VALUES = {"yes": "yes", "no": "no", "unclear": "middle"}  # with the interpreter's names for them
_SECOND_OPINION, _FEW_WORDS = 0.22, 2
_ROUNDING = 5  # days: twelve months are a year


@dataclass(frozen=True)
class StepReader:
    """The interpreter gives a second opinion on the open question or, once a team has `adapted` it, the first."""

    interpreter: AnswerInterpreter
    adapted: bool = False
    sure: float = SURE

    def answers(
        self, text: str, said: str, scores: Scores, context: Context, steps: list[Step]
    ) -> Iterator[StepAnswer]:
        """`said` is the text without its questions."""
        is_consent = consent.is_nothing_but_consent(text)
        spoken_of = [step for step, odds in scores.steps.items() if odds["none"] < 0.5 and step != context.open]
        questions = {step.id: step.question for step in context.steps}
        for step in steps:
            if not (odds := scores.steps.get(step.id)):
                continue
            is_open = step.id == context.open
            if not is_open and plain(said) in rules.KEYWORDS:  # a bare yes is about no step but the one asked about
                continue
            if odds["skip"] > 0.5 and len(said.split()) <= _FEW_WORDS + 1:  # nor does a bare skip say where one stands
                continue
            if is_consent:
                odds = {"yes": float(step.kind == "consent"), "no": 0.0, "unclear": 0.0}
            elif is_open and not spoken_of and said:
                odds = self._with_interpreter(
                    odds,
                    context.question,
                    said,
                    max(scores.acts.values()) < 0.5 and not scores.spans and not context.photos,
                )
            value = max(_VALUES, key=odds.__getitem__)
            # Beside news of another step, a faint reading is mostly its echo.
            if sum(odds[name] for name in _VALUES) < (0.5 if spoken_of else WORTH_ASKING):
                continue
            sure = odds[value] >= (self.sure if is_open else max(self.sure, _SURE_UNASKED)) and scores.whole
            if step.kind == "requirement" and _miscounts(value, questions[step.id], said, scores, context):
                sure = False
            probabilities = {label: odds[name] for name, label in _VALUES.items()}
            explicit = step.kind == "consent" and value == "yes" and consent.holds_consent(text)
            yield StepAnswer(odds[value], said or text, step.id, value, sure, probabilities, explicit)

    def _with_interpreter(self, odds: Odds, question: str, said: str, says_nothing_else: bool) -> Odds:
        """It calls almost any text an answer, so it says whether one is given only of a few words."""
        decides = says_nothing_else and len(plain(said).split()) <= _FEW_WORDS
        if odds["none"] > 1 - WORTH_ASKING and not (self.adapted or decides):
            return odds
        reading = self.interpreter.interpret(question, said)
        theirs = {name: reading.probabilities[label] for name, label in _VALUES.items()}
        if reading.confident and (decides or (self.adapted and (says_nothing_else or odds["none"] < 0.5))):
            return theirs
        weight = 0.5 if self.adapted else _SECOND_OPINION
        return {name: (1 - weight) * odds[name] + weight * theirs[name] * (1 - odds["none"]) for name in _VALUES}


def _miscounts(value: str, question: str, said: str, scores: Scores, context: Context) -> bool:
    """Whether the one length of time in the message, worked out exactly, says the opposite of the reading."""
    needed, lengths = thresholds.least_days(question, context.today), dates.spans(said, context.today)
    if not needed or len(lengths) != 1 or any(span.tag in ("age", "date") for span in scores.spans):
        return False
    return value == "yes" and lengths[0] + _ROUNDING < needed
