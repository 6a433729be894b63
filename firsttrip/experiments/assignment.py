"""Which arm a driver is in, and so at which levels they are spoken to."""

import hashlib
from datetime import datetime
from itertools import accumulate
from typing import Any

from sqlalchemy import select

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.onboarding.record import FIRST_TRIP, Driver, Exposure
from firsttrip.onboarding.schema import experiments
from firsttrip.onboarding.settings import Experiment, Settings
from firsttrip.onboarding.store import Store


def shares(experiment: Experiment) -> dict[str, float]:
    total = sum(arm.weight for arm in experiment.arms.values())
    return {name: round(arm.weight / total, 9) for name, arm in experiment.arms.items()}


def assign(experiment: Experiment, driver_id: str) -> str:
    """The name seeds the hash, so that two experiments split the same drivers independently."""
    digest = hashlib.sha256(f"{experiment.name}:{driver_id}".encode()).digest()
    open_arms = {name: share for name, share in shares(experiment).items() if share}
    point = int.from_bytes(digest[:6], "big") / 2**48 * sum(open_arms.values())
    return next(name for name, edge in zip(open_arms, accumulate(open_arms.values()), strict=True) if point < edge)


def wording_for(driver: Driver, settings: Settings, time: datetime, is_spoken_to: bool) -> dict[str, Any]:
    """The driver's `arm`, and their `levels`, which are None for the approved text unchanged.

    A driver joins an experiment when first spoken to, unless their first trip is already behind them.
    """
    experiment = settings.experiment
    if experiment:
        arm = next((seen.arm for seen in driver.exposures if seen.experiment == experiment.name), None)
        if arm is None and is_spoken_to and not driver.verification(FIRST_TRIP):
            arm = assign(experiment, driver.id)
            driver.exposures.append(Exposure(experiment.name, arm, shares(experiment), time))
        if arm in experiment.arms:
            return {"arm": arm, "levels": experiment.arms[arm].levels}
    return {"arm": None, "levels": settings.social.dict()}


def register(store: Store, experiment: Experiment | None) -> None:
    """Keep an experiment's design, and refuse a change to it. Weights may change, and arms may be added."""
    if not experiment:
        return
    arms = [[name, arm.levels] for name, arm in experiment.arms.items()]
    with store.engine.begin() as connection:
        kept = connection.execute(select(experiments).filter_by(name=experiment.name)).first()
        if not kept:
            design = {"name": experiment.name, "outcome": experiment.outcome, "arms": arms, "started_at": now()}
            connection.execute(experiments.insert(), design)
            return
        changed = [f"arms.{name}" for name, levels in kept.arms if [name, levels] not in arms]
        changed += ["outcome"] * (kept.outcome != experiment.outcome)
        changed += ["arms, whose first is the control,"] * (kept.arms[0][0] != arms[0][0])
        if changed:
            raise InputError(
                f"settings.yml: experiment.{changed[0]} has changed since {experiment.name} began. Put it back, or "
                "give the experiment a new name. To close an arm, set its weight to 0."
            )
        connection.execute(experiments.update().filter_by(name=experiment.name).values(arms=arms))
