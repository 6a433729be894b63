"""Decide whether a text holds a yes-no question."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

from firsttrip import paths
from firsttrip.inference.model import ServedModel
from firsttrip.text.sentences import split_sentences

LABELS = ("other", "question")

_WINDOW = 200  # characters that fit the model's input


@dataclass(frozen=True)
class Detection:
    yes_no_question: bool
    probability: float


class QuestionDetector:
    def __init__(self, model: Path | None = None, threshold: float = 0.5) -> None:
        self._model = ServedModel(model or paths.MODELS / "detector", LABELS)
        self._threshold = threshold

    def detect(self, text: str) -> Detection:
        """A long text is read sentence by sentence, and counts by its likeliest question."""
        parts = [text]
        if self._model.is_cut(text):
            parts = [part for sentence in split_sentences(text) for part in textwrap.wrap(sentence, _WINDOW)]
        readable = {part for part in parts if any(character.isalpha() for character in part)}
        probability = max((self._model.probabilities(part)["question"] for part in readable), default=0.0)
        return Detection(probability >= self._threshold, probability)

    def last_question(self, text: str) -> str | None:
        """The sentence that a reply to `text` would answer, if that is a yes-no question."""
        for sentence in reversed(split_sentences(text)):
            if self.detect(sentence).yes_no_question:
                return sentence
            if sentence.endswith("?"):
                return None
        return None
