"""Experiments' designs, and what became of their drivers."""

from collections import defaultdict
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.project.levels import TONE
from firsttrip.store.record import Answer, Verification
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import answers, experiments, exposures, inbox, outbox, verifications


@dataclass(frozen=True)
class Design:
    name: str
    outcome: str
    arms: list[list[Any]]
    started_at: datetime


@dataclass(frozen=True)
class Exposed:
    """`start` is when the driver's first message in the arm went out."""

    driver_id: str
    arm: str
    shares: dict[str, float]
    start: datetime
    replied_at: datetime | None
    opted_out_at: datetime | None
    politeness: float
    positivity: float


def designs(connection: Connection, name: str | None = None) -> list[Design]:
    """The latest first."""
    query = select(experiments).order_by(experiments.c.started_at.desc())
    return fetch_all(connection, Design, query.filter_by(name=name) if name else query)


def save(connection: Connection, design: Design) -> None:
    if not connection.execute(experiments.update().filter_by(name=design.name).values(arms=design.arms)).rowcount:
        connection.execute(experiments.insert(), asdict(design))


def exposed(connection: Connection, name: str) -> list[Exposed]:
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
    return fetch_all(connection, Exposed, joined.order_by(exposures.c.id))


def histories(connection: Connection, name: str, kind: type[Answer | Verification]) -> dict[str, list[Any]]:
    table = answers if kind is Answer else verifications
    theirs = table.c.driver_id.in_(select(exposures.c.driver_id).filter_by(experiment=name))
    columns = [table.c[field.name] for field in fields(kind)[:3]]  # the step, the result and the time
    entries = defaultdict(list)
    for driver_id, *values in connection.execute(
        select(table.c.driver_id, *columns).where(theirs).order_by(table.c.id)
    ):
        entries[driver_id].append(kind(*values))
    return entries
