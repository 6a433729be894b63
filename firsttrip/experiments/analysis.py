"""Compare each arm with the control, by assigned arm, among drivers whose window has closed."""

from dataclasses import dataclass
from datetime import datetime, timezone

import numpy as np

from firsttrip.experiments import sequential
from firsttrip.experiments.outcomes import GUARDRAIL, OUTCOMES
from firsttrip.experiments.sequential import Lift
from firsttrip.experiments.subjects import Subjects
from firsttrip.files.times import DAY
from firsttrip.project.levels import TONE

ALPHA = 0.05

_SKEWED = 0.001
_LEAST_TONE_GAP = 0.05
_MOST_LOOKS_PLOTTED = 60


@dataclass(frozen=True)
class Result:
    """`drivers` are those whose window has closed. The control has no lift, nor has an arm with too few."""

    outcome: str
    arm: str
    drivers: int
    mean: float | None
    lift: Lift | None


@dataclass(frozen=True)
class ArmCheck:
    """`tone_differs` is from the control, and None for the control or with too few drivers."""

    arm: str
    exposed: int
    politeness: float | None
    positivity: float | None
    tone_differs: bool | None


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
    if ratio_p < _SKEWED:
        winner, verdict = None, "Do not trust this experiment: drivers are not split between the arms as planned."
    else:
        winner, verdict = _verdict(results[subjects.primary], results[GUARDRAIL], arms)
    as_of = datetime.fromtimestamp(subjects.as_of, timezone.utc).isoformat(timespec="seconds")
    listed = [result for each in results.values() for result in each]
    return Report(
        subjects.name, as_of, subjects.primary, verdict, winner, ratio_p, len(counts), arms, listed, _by_day(subjects)
    )


def compare(subjects: Subjects, outcome: str, as_of: float) -> list[Result]:
    """A success in a window that is still open does not count, or the quicker arm would look the better."""
    closed = subjects.exposed_at + OUTCOMES[outcome].window <= as_of
    results = []
    for at, arm in enumerate(subjects.arms):
        values = subjects.values[outcome][closed & (subjects.arm == at)]
        lift = _lift(subjects, outcome, at, closed, OUTCOMES[outcome].scale) if at else None
        results.append(Result(outcome, arm, len(values), float(values.mean()) if len(values) else None, lift))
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
    return ArmCheck(subjects.arms[arm], int(theirs.sum()), means[0], means[1], differs)


def _verdict(primary: list[Result], guardrail: list[Result], arms: list[ArmCheck]) -> tuple[str | None, str]:
    control, outcome = primary[0].arm, OUTCOMES[primary[0].outcome]
    lifts = {result.arm: result.lift for result in primary[1:] if result.lift}
    harmful = [result.arm for result in guardrail if result.lift and result.lift.low > 0]
    alike = [check.arm for check in arms if check.tone_differs is False]
    if better := [arm for arm, lift in lifts.items() if lift.low > 0]:
        best = max(better, key=lambda arm: (arm not in (*harmful, *alike), lifts[arm].low))
        value, low, high = (outcome.show_lift(each).lstrip("+") for each in vars(lifts[best]).values())
        gain = f"{best} beats {control} on {outcome.title} by {value} {outcome.unit} ({low} to {high})"
        if best in harmful:
            return None, f"Arm {gain}, but it also raises opt-outs, so do not adopt it on this alone."
        if best in alike:
            return None, f"Arm {gain}, but their measured tone did not differ, so tone may not be the cause."
        if not any(result.lift for result in guardrail if result.arm == best):
            return best, f"Arm {gain}, though it is too soon to check its opt-outs."
        return best, f"Arm {gain}{''.join(f', and {arm} raises opt-outs' for arm in harmful)}."
    if harmful:
        return None, f"Stop {' and '.join(harmful)}: more drivers opt out there than in {control}."
    if len(lifts) == len(primary) - 1:
        if all(lift.high < 0 for lift in lifts.values()):
            return control, f"Keep {control}: it beats every other arm on {outcome.title}."
        if len(alike) == len(lifts):
            return None, "This experiment cannot show an effect of tone, because the arms did not differ in it."
        if all(lift.high < outcome.scale / 5 for lift in lifts.values()):
            small = outcome.show_lift(outcome.scale / 5).lstrip("+")
            return None, f"No arm beats {control} on {outcome.title} by as much as {small} {outcome.unit}."
    if not lifts:
        return None, f"It is too early: each arm needs {sequential.FEWEST_DRIVERS} drivers whose window has closed."
    known = [f"{arm} does worse" for arm, lift in lifts.items() if lift.high < 0]
    if len(lifts) == len(primary) - 1 and (most := max(lift.high for lift in lifts.values())) < outcome.scale:
        known.append(f"none does by more than {outcome.show_lift(most).lstrip('+')} {outcome.unit}")
    though = f", though {' and '.join(known)}" if known else ""
    return None, f"It is too early to tell whether any arm beats {control} on {outcome.title}{though}."


def _by_day(subjects: Subjects) -> dict[str, list[tuple[float, Lift]]]:
    start = subjects.exposed_at.min(initial=subjects.as_of)
    days = (subjects.as_of - start) / DAY
    history: dict[str, list[tuple[float, Lift]]] = {arm: [] for arm in subjects.arms[1:]}
    for day in np.linspace(0, days, min(int(days) + 1, _MOST_LOOKS_PLOTTED) + 1)[1:]:
        for result in compare(subjects, subjects.primary, start + day * DAY):
            if result.lift:
                history[result.arm].append((round(float(day), 2), result.lift))
    return history
