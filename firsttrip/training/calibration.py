"""Make a saved interpreter's probabilities mean what they say."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from firsttrip.inference.model import ServedModel
from firsttrip.training.pairs import LABELS, Pair


def best_temperature(logits: np.ndarray, true: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        return -log_softmax(logits / temperature, axis=1)[np.arange(len(true)), true].mean()

    return round(float(minimize_scalar(loss, bounds=(0.25, 5), method="bounded").x), 3)


def calibrate(folder: Path, dev: Sequence[Pair]) -> None:
    """Fit the temperature on the 8-bit file itself, and save it beside the file."""
    model = ServedModel(folder, LABELS)
    logits = model.outputs([pair.plain for pair in dev])
    temperature = best_temperature(logits, np.array([LABELS.index(pair.label) for pair in dev]))
    replace(model.shape, temperature=temperature).save(folder)
