"""Compare each arm with the control, by assigned arm, among drivers whose window has closed."""

from dataclasses import dataclass
from datetime import datetime, timezone

import numpy as np

from firsttrip.experiments import sequential, verdict
from firsttrip.experiments.outcomes import GUARDRAIL, OUTCOMES
from firsttrip.experiments.results import ArmCheck, Result
from firsttrip.experiments.sequential import Lift
from firsttrip.experiments.subjects import Subjects
from firsttrip.experiments.verdict import Judge
from firsttrip.files.times import DAY
from firsttrip.project.levels import TONE

ALPHA = 0.05

_SKEWED = 0.001
_LEAST_TONE_GAP = 0.05
_MOST_LOOKS_PLOTTED = 60


@dataclass(frozen=True)
class Report:
    """`by_day` holds each arm's lift in the primary outcome as it stood so many days in."""

    experiment: str
    as_of: str
    primary: str
    verdict: str
    winner: str | None
    sample_ratio_p: float
    strata: int
    arms: list[ArmCheck]
    results: list[Result]
    by_day: dict[str, list[tuple[float, Lift]]]
    verdict_kind: str
    started: str
    has_ended: bool

    @property
    def is_skewed(self) -> bool:
        return self.sample_ratio_p < _SKEWED


def analyse(subjects: Subjects) -> Report:
    results = {outcome: compare(subjects, outcome, subjects.as_of) for outcome in (subjects.primary, *OUTCOMES)}
    arms = [_check(subjects, at) for at in range(len(subjects.arms))]
    counts = [
        np.bincount(subjects.arm[subjects.stratum == at], minlength=len(arms)) for at in range(len(subjects.shares))
    ]
    ratio_p = sequential.sample_ratio_p(zip((each.tolist() for each in counts), subjects.shares, strict=True))
    found = (
        verdict.SKEWED
        if ratio_p < _SKEWED
        else Judge(results[subjects.primary], results[GUARDRAIL], arms, subjects.has_ended).verdict()
    )
    return Report(
        experiment=subjects.name,
        as_of=datetime.fromtimestamp(subjects.as_of, timezone.utc).isoformat(timespec="seconds"),
        primary=subjects.primary,
        verdict=found.text,
        winner=found.winner,
        sample_ratio_p=ratio_p,
        strata=len(counts),
        arms=arms,
        results=[result for each in results.values() for result in each],
        by_day=_by_day(subjects),
        verdict_kind=found.kind,
        started=_day_and_time(subjects.started_at),
        has_ended=subjects.has_ended,
    )


def compare(subjects: Subjects, outcome: str, as_of: float) -> list[Result]:
    """A success in a window that is still open does not count, or the quicker arm would look the better."""
    closed = subjects.exposed_at + OUTCOMES[outcome].window <= as_of
    results = []
    for at, arm in enumerate(subjects.arms):
        values = subjects.values[outcome][closed & (subjects.arm == at)]
        lift = _lift(subjects, outcome, at, closed, OUTCOMES[outcome].scale) if at else None
        closing = subjects.exposed_at[~closed & (subjects.arm == at)] + OUTCOMES[outcome].window
        waiting = (len(closing), _day_and_time(closing.max())) if len(closing) else ()
        results.append(Result(outcome, arm, len(values), float(values.mean()) if len(values) else None, lift, *waiting))
    return results


def drivers_needed(outcome: str, baseline: float, lift: float, spread: float, arms: int, power: float) -> int:
    """To an arm. `spread` is the standard deviation of an outcome that is no rate."""
    pooled = baseline + lift / 2
    variance = 2 * (pooled * (1 - pooled) if OUTCOMES[outcome].is_rate else spread**2)
    return sequential.drivers_needed(variance, lift, OUTCOMES[outcome].scale, ALPHA / (arms - 1), power)


def _lift(subjects: Subjects, key: str, arm: int, counted: np.ndarray, scale: float) -> Lift | None:
    strata = (counted & (subjects.stratum == at) for at in range(len(subjects.shares)))
    values = subjects.values[key]
    pairs = [(values[rows & (subjects.arm == arm)], values[rows & (subjects.arm == 0)]) for rows in strata]
    return sequential.lift(pairs, scale, ALPHA / (len(subjects.arms) - 1))  # Bonferroni's correction


def _check(subjects: Subjects, arm: int) -> ArmCheck:
    theirs, everyone = subjects.arm == arm, np.ones(len(subjects.arm), bool)
    means = [float(subjects.values[key][theirs].mean()) if theirs.any() else None for key in TONE]
    gaps = [gap for key in TONE if arm and (gap := _lift(subjects, key, arm, everyone, 0.2))]
    wide = [gap for gap in gaps if abs(gap.value) >= _LEAST_TONE_GAP]
    differs = True if any(gap.low * gap.high > 0 for gap in wide) else None if wide or not gaps else False
    name = subjects.arms[arm]
    described = {
        key: value
        for known in (subjects.plan, subjects.texts)
        if name in known
        for key, value in vars(known[name]).items()
    }
    return ArmCheck(name, int(theirs.sum()), means[0], means[1], differs, **described)


def _day_and_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y-%m-%d %H:%M} UTC"


def _by_day(subjects: Subjects) -> dict[str, list[tuple[float, Lift]]]:
    start = subjects.exposed_at.min(initial=subjects.as_of)
    days = (subjects.as_of - start) / DAY
    history: dict[str, list[tuple[float, Lift]]] = {arm: [] for arm in subjects.arms[1:]}
    for day in np.linspace(0, days, min(int(days) + 1, _MOST_LOOKS_PLOTTED) + 1)[1:]:
        for result in compare(subjects, subjects.primary, start + day * DAY):
            if result.lift:
                history[result.arm].append((round(float(day), 2), result.lift))
    return history
