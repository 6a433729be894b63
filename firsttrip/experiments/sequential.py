"""Intervals and tests that stay valid however often people look.

The interval is Robbins's normal-mixture confidence sequence, with the variance estimated, so it holds for samples
that are not tiny. The sample-ratio check is a Dirichlet-multinomial Bayes factor. Both rest on Ville's inequality.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

FEWEST_DRIVERS = 30  # to an arm

_PRIOR_DRIVERS = 100


@dataclass(frozen=True)
class Lift:
    value: float
    low: float
    high: float


def half_width(variance: float, scale: float, alpha: float) -> float:
    mixed = variance + scale**2
    return math.sqrt(variance * mixed / scale**2 * math.log(mixed / variance / alpha**2))


def lift(strata: Iterable[tuple[np.ndarray, np.ndarray]], scale: float, alpha: float) -> Lift | None:
    """An arm's mean less the control's, compared only within each stratum. None when there are too few drivers."""
    shared = [(arm, control) for arm, control in strata if len(arm) and len(control)]
    if min(sum(len(pair[side]) for pair in shared) for side in (0, 1)) < FEWEST_DRIVERS:
        return None
    weights = np.array([1 / (1 / len(arm) + 1 / len(control)) for arm, control in shared])
    weights /= weights.sum()
    value = float(weights @ [arm.mean() - control.mean() for arm, control in shared])
    variance = float(weights**2 @ [_variance_of_difference(arm, control) for arm, control in shared])
    margin = half_width(variance, scale, alpha)
    return Lift(value, value - margin, value + margin)


def sample_ratio_p(strata: Iterable[tuple[Sequence[int], Sequence[float]]]) -> float:
    """From each stratum's counts and planned shares by arm. A small value means that the split is not as planned."""
    log_factor = 0.0
    for observed, planned in strata:
        counts, shares = np.array(observed, float), np.array(planned)
        if counts[shares == 0].any():
            return 0.0
        counts, shares = counts[shares > 0], shares[shares > 0]
        prior = _PRIOR_DRIVERS * shares
        log_factor += _log_beta(prior + counts) - _log_beta(prior) - counts @ np.log(shares)
    return math.exp(-max(log_factor, 0))


def drivers_needed(variance: float, wanted_lift: float, scale: float, alpha: float, power: float) -> int:
    """To an arm, for the interval to exclude 0 with probability `power`. `variance` is the sum of both arms'."""

    def is_enough(drivers: int) -> bool:
        of_lift = variance / drivers
        return special.ndtr((abs(wanted_lift) - half_width(of_lift, scale, alpha)) / math.sqrt(of_lift)) >= power

    low, high = FEWEST_DRIVERS - 1, 10**12
    while high - low > 1:
        low, high = (low, middle) if is_enough(middle := (low + high) // 2) else (middle, high)
    return high


def _variance_of_difference(arm: np.ndarray, control: np.ndarray) -> float:
    """The larger of the separate and the pooled estimate, with an added 0 and 1, so that no rare event makes it 0."""
    arm_variance, control_variance, pooled = (
        np.append(values, [0, 1]).var(ddof=1) for values in (arm, control, np.append(arm, control))
    )
    return max(arm_variance / len(arm) + control_variance / len(control), pooled * (1 / len(arm) + 1 / len(control)))


def _log_beta(values: np.ndarray) -> float:
    return float(special.gammaln(values).sum() - special.gammaln(values.sum()))
