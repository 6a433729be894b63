"""Scores of predicted labels against true ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from firsttrip.training.pairs import LABELS
from firsttrip.yesno.interpreter import Reading

_RESAMPLES = 500


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}-{self.high:.3f})"


@dataclass(frozen=True)
class Scores:
    accuracy: Estimate
    weighted_f1: Estimate
    macro_f1: Estimate
    f1_by_label: dict[str, float]
    majority_f1: float


def share(count: int, total: int) -> Estimate:
    """With Wilson's interval."""
    if not total:
        return Estimate(0.0, 0.0, 1.0)
    return Estimate(count / total, *binomtest(count, total).proportion_ci(method="wilson"))


def bootstrap(measure: Callable[[np.ndarray], float], size: int) -> Estimate:
    """`measure` takes the rows to measure."""
    samples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    low, high = np.quantile([measure(rows) for rows in samples], [0.025, 0.975])
    return Estimate(float(measure(np.arange(size))), float(low), float(high))


def weighted_f1(true: Sequence[str], predicted: Sequence[str]) -> float:
    return float(f1_score(true, predicted, average="weighted", zero_division=0))


def score(true: Sequence[str], predicted: Sequence[str]) -> Scores:
    gold, ours = (np.array([LABELS.index(label) for label in labels]) for labels in (true, predicted))

    def f1(average: str) -> Estimate:
        return bootstrap(lambda rows: f1_score(gold[rows], ours[rows], average=average, zero_division=0), len(gold))

    by_label = f1_score(gold, ours, labels=range(len(LABELS)), average=None, zero_division=0)
    return Scores(
        accuracy=share(int((gold == ours).sum()), len(gold)),
        weighted_f1=f1("weighted"),
        macro_f1=f1("macro"),
        f1_by_label=dict(zip(LABELS, by_label.tolist(), strict=True)),
        majority_f1=weighted_f1(true, [Counter(true).most_common(1)[0][0]] * len(true)),
    )


def confidence(true: Sequence[str], readings: Sequence[Reading]) -> tuple[Estimate, Estimate]:
    """The share of confident readings that are wrong, and the share of true yes and no pairs read confidently."""
    acted = [(label, reading.label) for label, reading in zip(true, readings, strict=True) if reading.confident]
    wrong = share(sum(label != read for label, read in acted), len(acted))
    return wrong, share(sum(label != "middle" for label, _ in acted), sum(label != "middle" for label in true))


def mcnemar(true: Sequence[str], first: Sequence[str], second: Sequence[str]) -> float:
    """The exact two-sided p-value that two models are right equally often."""
    outcomes = Counter((one == gold, other == gold) for gold, one, other in zip(true, first, second, strict=True))
    differing = outcomes[True, False] + outcomes[False, True]
    return float(binomtest(outcomes[True, False], differing).pvalue) if differing else 1.0
