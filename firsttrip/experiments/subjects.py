"""An experiment's drivers and their outcomes, read from the store."""

import json
from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from sqlalchemy import Table, func, select
from sqlalchemy.engine import Connection

from firsttrip.clock import epoch_seconds, now
from firsttrip.errors import InputError
from firsttrip.experiments.outcomes import OUTCOMES
from firsttrip.levels import TONE
from firsttrip.messaging.schema import inbox, outbox
from firsttrip.onboarding.record import FIRST_TRIP, Answer, Driver, Verification
from firsttrip.onboarding.schema import answers, experiments, exposures, verifications
from firsttrip.onboarding.settings import Settings
from firsttrip.onboarding.store import Store


@dataclass(frozen=True)
class Subjects:
    """One entry to a driver. `arm` counts in `arms`, whose first is the control, and `stratum` in `shares`.

    `values` holds each outcome and the mean measured tone. Times are in seconds.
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


def any_begun(store: Store) -> bool:
    with store.engine.begin() as connection:
        return connection.scalar(select(experiments.c.name)) is not None


def load(store: Store, settings: Settings, name: str | None = None) -> Subjects:
    """Of the named experiment, or the running one, or the latest. A driver counts once a message has gone out."""
    name = name or (settings.experiment.name if settings.experiment else None)
    with store.engine.begin() as connection:
        designs = connection.execute(select(experiments).order_by(experiments.c.started_at.desc())).all()
        if not (design := next((design for design in designs if name in (None, design.name)), None)):
            raise InputError(
                f"No experiment {f'named {name} ' if name else ''}has begun. Declare one in settings.yml and serve, "
                "or try `firsttrip experiment simulate`."
            )
        rows = connection.execute(_exposed(design.name)).all()
        said = _by_driver(connection, design.name, answers, Answer)
        found = _by_driver(connection, design.name, verifications, Verification)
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
    )


def _exposed(name: str) -> Any:
    """Tone is that of the texts that the arm worded: a later experiment's, or staff's, do not count."""
    later = exposures.alias()
    ended = select(later.c.id).where(later.c.driver_id == outbox.c.driver_id, later.c.id > exposures.c.id)
    ended = ended.where(later.c.time <= outbox.c.sent_at).correlate(outbox, exposures)
    tone = [func.avg(outbox.c[key]).label(key) for key in TONE]
    sent = (
        select(exposures.c.id, func.min(outbox.c.sent_at).label("start"), *tone)
        .join_from(exposures, outbox, outbox.c.driver_id == exposures.c.driver_id)
        .where(exposures.c.experiment == name, outbox.c.arm == exposures.c.arm, outbox.c.sent_at.is_not(None))
        .where(outbox.c.sent_at >= exposures.c.time, ~ended.exists())
        .group_by(exposures.c.id)
        .subquery()
    )
    # An opt-out, a keyword or a reaction is ignored by the assistant, and is no reply.
    replied = select(func.min(inbox.c.time)).where(
        inbox.c.driver_id == exposures.c.driver_id, inbox.c.time > sent.c.start
    )
    replied = replied.where(inbox.c.text.is_not(None), inbox.c.status != "ignored").scalar_subquery()
    measures = [sent.c[key] for key in ("start", *TONE)]
    joined = select(exposures, *measures, replied.label("replied_at")).join(sent, sent.c.id == exposures.c.id)
    return joined.order_by(exposures.c.id)


def _by_driver(connection: Connection, name: str, table: Table, kind: type) -> dict[str, list[Any]]:
    theirs = table.c.driver_id.in_(select(exposures.c.driver_id).filter_by(experiment=name))
    columns = [table.c[field.name] for field in fields(kind)[:3]]  # the step, the result and the time
    entries = defaultdict(list)
    for driver_id, *values in connection.execute(
        select(table.c.driver_id, *columns).where(theirs).order_by(table.c.id)
    ):
        entries[driver_id].append(kind(*values))
    return entries


def _outcomes(row: Any, said: list[Answer], found: list[Verification], settings: Settings) -> dict[str, float]:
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
        **{key: row[key] for key in TONE},
    }
