"""Make a saved interpreter's probabilities mean what they say."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from firsttrip.inference.model import ServedModel, softmax
from firsttrip.training.pairs import LABELS, Pair
from firsttrip.yesno.interpreter import THRESHOLD, AnswerInterpreter


def best_temperature(logits: np.ndarray, true: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        return -log_softmax(logits / temperature, axis=1)[np.arange(len(true)), true].mean()

    return round(float(minimize_scalar(loss, bounds=(0.25, 5), method="bounded").x), 3)


def calibrate(folder: Path, dev: Sequence[Pair], no_bolder_than: Path | None = None) -> None:
    """Fit the temperature on the 8-bit file itself, and save it beside the file.

    With `no_bolder_than`, it is raised until no more of the pairs are read confidently than by that model.
    """
    model = ServedModel(folder, LABELS)
    logits = model.outputs([pair.plain for pair in dev])
    temperature = best_temperature(logits, np.array([LABELS.index(pair.label) for pair in dev]))
    if no_bolder_than:
        other = AnswerInterpreter(no_bolder_than)
        most = sum(other.interpret(pair.question, pair.answer).confident for pair in dev)
        while (softmax(logits / temperature)[:, :2] >= THRESHOLD).sum() > most:
            temperature = round(temperature + 0.01, 3)
    replace(model.shape, temperature=temperature).save(folder)
