"""An experiment's drivers and their outcomes, read from the store."""

import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from firsttrip.clock import epoch_seconds, now
from firsttrip.errors import InputError
from firsttrip.experiments.assignment import shares
from firsttrip.experiments.outcomes import OUTCOMES
from firsttrip.project.levels import TONE
from firsttrip.project.settings import Settings
from firsttrip.store import experiments
from firsttrip.store.database import Store
from firsttrip.store.record import FIRST_TRIP, Answer, Driver, Verification


@dataclass(frozen=True)
class Planned:
    """`levels` are None for the approved text, and a closed arm has no `share`."""

    levels: dict[str, float] | None
    share: float


@dataclass(frozen=True)
class Subjects:
    """One entry to a driver. `arm` counts in `arms`, whose first is the control, and `stratum` in `shares`.

    `values` holds each outcome and the mean measured tone. Times are in seconds. `plan` holds each arm's levels and
    present share, and `texts` what it sent.
    """

    name: str
    primary: str
    arms: list[str]
    shares: list[list[float]]
    arm: np.ndarray
    stratum: np.ndarray
    exposed_at: np.ndarray
    values: dict[str, np.ndarray]
    as_of: float
    started_at: float = 0.0
    has_ended: bool = False
    plan: dict[str, Planned] = field(default_factory=dict)
    texts: dict[str, experiments.Texts] = field(default_factory=dict)


def any_begun(store: Store) -> bool:
    with store.reading() as connection:
        return bool(experiments.designs(connection))


def load(store: Store, settings: Settings, name: str | None = None) -> Subjects:
    """Of the named experiment, or the running one, or the latest. A driver counts once a message has gone out."""
    name = name or (settings.experiment.name if settings.experiment else None)
    with store.reading() as connection:
        if not (design := next(iter(experiments.designs(connection, name)), None)):
            begun = ", ".join(each.name for each in experiments.designs(connection))
            remedy = f"name one that has: {begun}" if begun else "try `firsttrip experiment simulate`"
            raise InputError(
                f"No experiment {f'named {name} ' if name else ''}has begun. Declare one in settings.yml and serve, "
                f"or {remedy}."
            )
        rows = experiments.exposed(connection, design.name)
        said = experiments.histories(connection, design.name, Answer)
        found = experiments.histories(connection, design.name, Verification)
        texts = experiments.texts(connection, design.name)
    running = settings.experiment if settings.experiment and settings.experiment.name == design.name else None
    last_shares = shares(running) if running else rows[-1].shares if rows else {}
    arms = [arm for arm, _ in design.arms]
    periods = [json.dumps([row.shares.get(arm, 0) for arm in arms]) for row in rows]
    strata = {period: at for at, period in enumerate(dict.fromkeys(periods))}
    measured = [_outcomes(row, said[row.driver_id], found[row.driver_id], settings) for row in rows]
    return Subjects(
        design.name,
        design.outcome,
        arms,
        [json.loads(period) for period in strata],
        np.array([arms.index(row.arm) for row in rows], int),
        np.array([strata[period] for period in periods], int),
        np.array([epoch_seconds(row.start) for row in rows]),
        {key: np.array([each[key] for each in measured], float) for key in (*OUTCOMES, *TONE)},
        epoch_seconds(now()),
        epoch_seconds(min([design.started_at, *(row.start for row in rows)])),
        running is None,
        {arm: Planned(levels, last_shares.get(arm, 0)) for arm, levels in design.arms},
        texts,
    )


def _outcomes(
    row: experiments.Exposed, said: list[Answer], found: list[Verification], settings: Settings
) -> dict[str, float]:
    def end_of(outcome: str) -> datetime:
        return row.start + timedelta(seconds=OUTCOMES[outcome].window)

    def steps_done(time: datetime) -> int:
        then = Driver(
            "", time, answers=[a for a in said if a.time <= time], verifications=[v for v in found if v.time <= time]
        )
        return sum(map(then.is_done, settings.steps))

    trips = [entry.time for entry in found if entry.step == FIRST_TRIP and entry.accepted]
    times = {"reply": row.replied_at, "first_trip": min(trips, default=None), "opt_out": row.opted_out_at}
    return {
        **{outcome: time is not None and time <= end_of(outcome) for outcome, time in times.items()},
        "steps": steps_done(end_of("steps")) - steps_done(row.start),
        **{key: getattr(row, key) for key in TONE},
    }
