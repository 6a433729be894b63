"""The learnt reading of a whole message: one pass gives every step's answer, the acts, and the marked words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from firsttrip import paths
from firsttrip.inference.model import ServedModel, softmax
from firsttrip.understanding.context import Context
from firsttrip.understanding.packing import (
    ACTS,
    ANSWERS,
    LABELS,
    MARKS,
    TAGS,
    Packer,
    Word,
    columns,
    proposing,
    split_words,
)

Odds = dict[str, float]

_MOST_PASSES = 4


@dataclass
class Span:
    tag: str
    start: int
    end: int
    confidence: float


@dataclass
class Scores:
    """`steps` holds each step's probability of each answer, and of each mark. `whole` is false if words went unread."""

    steps: dict[str, Odds] = field(default_factory=dict)
    acts: Odds = field(default_factory=lambda: dict.fromkeys(ACTS, 0.0))
    spans: list[Span] = field(default_factory=list)
    whole: bool = True


class Reader:
    def __init__(self, model: Path | None = None) -> None:
        self._model = ServedModel(model or paths.MODELS / "reader", LABELS)
        self._packer = Packer(self._model.tokenizer, self._model.shape.max_tokens)

    def read(self, text: str, context: Context) -> Scores:
        """A long message takes several passes. What a later part says of a step overrules an earlier one."""
        words, scores = split_words(text, context.today), Scores()
        for _ in range(_MOST_PASSES):
            row = self._packer.pack(words, context)
            logits = self._model.run_ids(row.ids)
            places = {step: logits[place, columns("step")].mean(0) for step, place in row.steps.items()}
            for step, pooled in ({context.open: logits[0, columns("open")]} | places).items():
                odds = _named(ANSWERS, softmax(pooled[: len(ANSWERS)])) | _named(
                    MARKS, _sigmoid(pooled[len(ANSWERS) :])
                )
                if step and (step not in scores.steps or odds["none"] < 0.5):
                    scores.steps[step] = odds
            acts = _named(ACTS, _sigmoid(logits[row.message, columns("act")].mean(0)))
            scores.acts = {act: max(odds, scores.acts[act]) for act, odds in acts.items()}
            scores.spans += _spans(words, softmax(logits[row.words, columns("tag")]))
            if not (words := words[len(row.words) :]):
                return scores
        scores.whole = False
        return scores

    def weigh(self, text: str, context: Context, proposals: Sequence[str]) -> list[Odds]:
        """Whether the message says yes to each."""
        steps = self.read(text, proposing(context, proposals)).steps
        return [steps[str(at)] for at in range(len(proposals))]


def _spans(words: Sequence[Word], odds: np.ndarray) -> list[Span]:
    spans: list[Span] = []
    previous, starts, goes_on = "none", TAGS.index("question starts"), TAGS.index("question")
    for word, row in zip(words, odds, strict=False):
        asks = row[starts] + row[goes_on]
        tag, confidence = ("question", asks) if asks > 0.5 else (TAGS[row.argmax()].removesuffix(" starts"), row.max())
        if tag == previous != "none" and not (tag == "question" and row[starts] > row[goes_on]):
            spans[-1].end, spans[-1].confidence = word.end, max(spans[-1].confidence, float(confidence))
        elif tag != "none":
            spans.append(Span(tag, word.start, word.end, float(confidence)))
        previous = tag
    return spans


def _named(names: Sequence[str], values: np.ndarray) -> Odds:
    return dict(zip(names, values.tolist(), strict=True))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
