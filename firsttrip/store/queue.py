"""What needs a person, how to find a driver, and where all of them stand."""

import re
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, literal, or_, select
from sqlalchemy.engine import Connection

from firsttrip.clock import iso, now
from firsttrip.project.settings import Settings
from firsttrip.store.record import AUTO_REPLY, DISPUTES, WITHDREW
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import alerts, contacts, drivers, inbox, outbox, photos

MOST_OF_A_KIND = 200

_WHO = (contacts.c.driver_id, contacts.c.name, contacts.c.phone)


@dataclass(frozen=True)
class Problem:
    problem: str
    driver_id: str
    name: str | None
    phone: str | None
    time: str
    detail: str


@dataclass(frozen=True)
class Match:
    driver_id: str
    name: str | None
    phone: str | None
    stage: str | None


@dataclass
class Stage:
    stage: str
    name: str
    drivers: int
    median_hours: float | None = None
    longest_hours: float | None = None


def problems(connection: Connection, settings: Settings) -> list[Problem]:
    """The longest waiting first."""

    def drivers_with(time: Any, *conditions: Any) -> Any:
        return select(drivers.c.id, time, drivers.c.stage).where(time.is_not(None), *conditions)

    def texts(status: str) -> Any:
        return select(outbox.c.driver_id, outbox.c.started_at, outbox.c.error).filter_by(status=status, handled=False)

    last_written = select(func.max(inbox.c.time)).filter_by(driver_id=drivers.c.id).scalar_subquery()
    to_review = select(photos.c.driver_id, func.min(photos.c.time), photos.c.step).filter_by(reviewed=False)
    unhandled = select(alerts.c.driver_id, alerts.c.time, alerts.c.step).filter_by(handled=False)
    approval = [step.id for step in settings.steps if step.kind == "approval"]
    queries = {
        "asked for a person": drivers_with(drivers.c.person_requested_at, ~drivers.c.handed_over),
        "stuck": drivers_with(drivers.c.stuck_at, drivers.c.person_requested_at.is_(None), ~drivers.c.handed_over),
        "taken over": drivers_with(func.coalesce(last_written, drivers.c.created_at), drivers.c.handed_over),
        **{problem: unhandled.filter_by(problem=problem) for problem in (WITHDREW, DISPUTES, AUTO_REPLY)},
        "photo to review": to_review.group_by(photos.c.driver_id, photos.c.step),
        "waiting for approval": drivers_with(drivers.c.stage_since, drivers.c.stage.in_(approval)),
        "text not delivered": texts("failed"),
        "text may not have been sent": texts("unsettled"),
        "text not answered": select(inbox.c.driver_id, inbox.c.time, literal("")).filter_by(status="failed"),
    }
    found = []
    for problem, query in queries.items():
        rows = query.subquery()
        named = select(rows, *_WHO[1:]).join_from(rows, contacts, contacts.c.driver_id == rows.c[0])
        for driver_id, time, detail, name, phone in connection.execute(named.order_by(rows.c[1]).limit(MOST_OF_A_KIND)):
            found.append(Problem(problem, driver_id, name, phone, iso(time), detail or ""))
    return sorted(found, key=lambda entry: entry.time)


def search(connection: Connection, typed: str) -> list[Match]:
    """By part of a name or of a number, however it is punctuated, or by the start of an id."""
    typed = " ".join(typed.replace("\0", "").split())[:100]
    fits = [
        func.lower(contacts.c.name).contains(typed.lower(), autoescape=True),
        contacts.c.name.contains(typed.title(), autoescape=True),  # SQLite lowers only ASCII letters
        contacts.c.driver_id.startswith(typed.lower(), autoescape=True),
    ]
    if re.fullmatch(r"[\d\s().+-]+", typed) and (digits := re.sub(r"\D", "", typed)):
        fits.append(contacts.c.phone.contains(digits))
    query = select(*_WHO, drivers.c.stage).join(drivers).where(or_(*fits))
    return fetch_all(connection, Match, query.order_by(drivers.c.created_at.desc()).limit(50))


def funnel(connection: Connection, settings: Settings) -> list[Stage]:
    """How many drivers stand at each stage, with the median and the longest of their hours there."""
    names = {"city": "city", **{step.id: step.name for step in settings.steps}}
    names |= {"finished": "finished", "refused": "not accepted"}
    counted = select(drivers.c.stage, func.count(), func.min(drivers.c.stage_since)).group_by(drivers.c.stage)
    counts = {stage: rest for stage, *rest in connection.execute(counted.where(drivers.c.stage.is_not(None)))}
    stages = []
    for stage in {**names, **counts}:
        count, earliest = counts.get(stage, (0, None))
        theirs = select(drivers.c.stage_since).filter_by(stage=stage).order_by(drivers.c.stage_since)
        middle = connection.scalars(theirs.offset(max(count - 1, 0) // 2).limit(2 - count % 2)).all()
        hours = [(now() - time).total_seconds() / 3600 for time in (earliest, *middle) if time]
        waits = (sum(hours[1:]) / len(middle), hours[0]) if middle and count else ()
        stages.append(Stage(stage, names.get(stage, stage), count, *waits))
    return stages
