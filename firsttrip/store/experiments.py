"""Experiments' designs, and what became of their drivers."""

from collections import defaultdict
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from statistics import mode
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.project.levels import TONE
from firsttrip.store.record import Answer, Verification
from firsttrip.store.retention import ERASED
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import answers, experiments, exposures, inbox, outbox, verifications
from firsttrip.text.links import without_links
from firsttrip.text.segments import count_segments

_REFUSED = (outbox.c.status == "failed") & outbox.c.sid.is_(None)
_MOST_SAMPLES = 200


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


@dataclass
class Texts:
    """What an arm sent. `unreached` drivers joined it, and Twilio has refused all their texts."""

    sample: str = ""
    segments: int = 0
    unreached: int = 0


def designs(connection: Connection, name: str | None = None) -> list[Design]:
    """The latest first."""
    query = select(experiments).order_by(experiments.c.started_at.desc())
    return fetch_all(connection, Design, query.filter_by(name=name) if name else query)


def save(connection: Connection, design: Design) -> None:
    if not connection.execute(experiments.update().filter_by(name=design.name).values(arms=design.arms)).rowcount:
        connection.execute(experiments.insert(), asdict(design))


def exposed(connection: Connection, name: str) -> list[Exposed]:
    tone = [func.avg(outbox.c[key]).label(key) for key in TONE]
    sent = _in_arm(name, exposures.c.id, func.min(outbox.c.sent_at).label("start"), *tone)
    sent = sent.where(~_REFUSED).group_by(exposures.c.id).subquery()
    # An opt-out, a keyword or a reaction is ignored by the assistant, and is no reply.
    replied = select(func.min(inbox.c.time)).where(
        inbox.c.driver_id == exposures.c.driver_id, inbox.c.time > sent.c.start
    )
    replied = replied.where(inbox.c.text.is_not(None), inbox.c.status != "ignored").scalar_subquery()
    measures = [sent.c[key] for key in ("start", *TONE)]
    joined = select(exposures, *measures, replied.label("replied_at")).join(sent, sent.c.id == exposures.c.id)
    return fetch_all(connection, Exposed, joined.order_by(exposures.c.id))


def texts(connection: Connection, name: str) -> dict[str, Texts]:
    """The sample is the commonest of an arm's first few texts, and only texts by SMS cost segments."""
    found: dict[str, Texts] = defaultdict(Texts)
    samples: dict[str, list[str]] = defaultdict(list)
    refused, reached = set[tuple[str, str]](), set[tuple[str, str]]()
    for row in connection.execute(
        _in_arm(
            name,
            outbox.c.driver_id,
            outbox.c.arm,
            outbox.c.channel,
            outbox.c.text,
            outbox.c.body,
            _REFUSED.label("refused"),
        ).execution_options(stream_results=True)
    ):
        (refused if row.refused else reached).add((row.arm, row.driver_id))
        if not row.refused and row.text != ERASED:
            found[row.arm].segments += count_segments(row.body or row.text) if row.channel == "sms" else 0
            samples[row.arm] += [without_links(row.text)] if len(samples[row.arm]) < _MOST_SAMPLES else []
    for arm, _ in refused - reached:
        found[arm].unreached += 1
    for arm, some in samples.items():
        found[arm].sample = mode(some)
    return found


def mark_opted_out(connection: Connection, driver_id: str, time: datetime) -> None:
    connection.execute(exposures.update().filter_by(driver_id=driver_id, opted_out_at=None).values(opted_out_at=time))


def _in_arm(name: str, *columns: Any) -> Any:
    """The texts that an experiment's arms worded and tried to send. A later experiment's, or staff's, do not count."""
    later = exposures.alias()
    ended = select(later.c.id).where(later.c.driver_id == outbox.c.driver_id, later.c.id > exposures.c.id)
    ended = ended.where(later.c.time <= outbox.c.sent_at).correlate(outbox, exposures)
    query = select(*columns).join_from(exposures, outbox, outbox.c.driver_id == exposures.c.driver_id)
    query = query.where(exposures.c.experiment == name, outbox.c.arm == exposures.c.arm)
    return query.where(outbox.c.sent_at >= exposures.c.time, ~ended.exists())


def histories(connection: Connection, name: str, kind: type[Answer | Verification]) -> dict[str, list[Any]]:
    table = answers if kind is Answer else verifications
    theirs = table.c.driver_id.in_(select(exposures.c.driver_id).filter_by(experiment=name))
    columns = [table.c[field.name] for field in fields(kind)]
    entries = defaultdict(list)
    for driver_id, *values in connection.execute(
        select(table.c.driver_id, *columns).where(theirs).order_by(table.c.id)
    ):
        entries[driver_id].append(kind(*values))
    return entries
