"""Where all drivers stand, and for how long."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.project.settings import Settings
from firsttrip.store.schema import drivers

_STALLED_AFTER = timedelta(days=3)
_ENDS = ("finished", "refused")


@dataclass(frozen=True)
class Stage:
    """`stalled` counts those who have stood there for over three days. Nobody waits at the two ends."""

    stage: str | None
    name: str
    drivers: int
    stalled: int | None = None
    median_hours: float | None = None
    longest_hours: float | None = None


def stage_names(settings: Settings) -> dict[str | None, str]:
    names: dict[str | None, str] = {None: "not started", "city": "city"}
    names |= {step.id: step.name for step in settings.steps}
    return names | {"finished": "finished", "refused": "not accepted"}


def funnel(connection: Connection, settings: Settings) -> list[Stage]:
    """Each driver is in one row, also at a step that the settings no longer have."""
    names = {
        stage: name for stage, name in stage_names(settings).items() if stage != "city" or len(settings.cities) > 1
    }
    counts = dict(connection.execute(select(drivers.c.stage, func.count()).group_by(drivers.c.stage)).all())
    return [
        _stage(connection, stage, names.get(stage) or str(stage).replace("_", " "), counts.get(stage, 0))
        for stage in names | counts
    ]


def _stage(connection: Connection, stage: str | None, name: str, count: int) -> Stage:
    if not count or stage in _ENDS:
        return Stage(stage, name, count)
    since = drivers.c.stage_since if stage else drivers.c.created_at
    times = select(since).filter_by(stage=stage).order_by(since)
    middle = connection.scalars(times.offset((count - 1) // 2).limit(2 - count % 2)).all()
    stalled = select(func.count()).where(drivers.c.stage == stage, since < now() - _STALLED_AFTER)
    median, longest = sum(map(_hours, middle)) / len(middle), _hours(connection.scalar(times.limit(1)))
    return Stage(stage, name, count, connection.scalar(stalled), median, longest)


def _hours(time: datetime) -> float:
    return (now() - time).total_seconds() / 3600
