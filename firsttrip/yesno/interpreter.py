"""Read an answer to a yes-no question as yes, no or middle."""

from dataclasses import dataclass
from pathlib import Path

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.inference.model import ServedModel
from firsttrip.text.plain import plain_pair

LABELS = ("yes", "no", "middle")
THRESHOLD = 0.95


@dataclass(frozen=True)
class Reading:
    """`confident` is true when the assistant would act without asking back, which it never does on `middle`."""

    label: str
    probabilities: dict[str, float]
    confident: bool


class AnswerInterpreter:
    def __init__(self, model: Path | None = None, threshold: float = THRESHOLD) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold must be from 0 to 1, not {threshold}.")
        self._model = ServedModel(model or paths.MODELS / "interpreter", LABELS)
        self._threshold = threshold

    def interpret(self, question: str, answer: str) -> Reading:
        pair = plain_pair(question, answer)
        if not all(pair):
            return Reading("middle", {label: float(label == "middle") for label in LABELS}, False)
        probabilities = self._model.probabilities(pair)
        label = max(probabilities, key=probabilities.__getitem__)
        # The unread end of a long answer could reverse its start.
        confident = label != "middle" and probabilities[label] >= self._threshold and not self._model.is_cut(pair)
        return Reading(label, probabilities, confident)
