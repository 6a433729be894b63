"""What needs a person."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, literal, select, union_all
from sqlalchemy.engine import Connection

from firsttrip.clock import iso
from firsttrip.project.settings import Settings
from firsttrip.store.record import AUTO_REPLY, DISPUTES, WITHDREW
from firsttrip.store.schema import alerts, contacts, drivers, inbox, outbox, photos

MOST_OF_A_KIND = 200
NOBODY = "(nobody)"  # as an assignee
PHOTO_TO_REVIEW, NOT_DELIVERED = "photo to review", "text not delivered"
KINDS = (
    *("asked for a person", "stuck", "taken over", WITHDREW, DISPUTES, AUTO_REPLY, PHOTO_TO_REVIEW),
    *("waiting for approval", NOT_DELIVERED, "text may not have been sent", "text not answered"),
)


@dataclass(frozen=True)
class Problem:
    problem: str
    driver_id: str
    name: str | None
    phone: str | None
    time: str
    detail: str


@dataclass(frozen=True)
class Filters:
    kind: str = ""
    city: str = ""
    assignee: str = ""


@dataclass(frozen=True)
class Waiting:
    """`reasons` holds each kind of problem with its detail."""

    driver_id: str
    name: str | None
    phone: str | None
    assignee: str | None
    unread: bool
    since: datetime
    reasons: list[tuple[str, str]]


def problems(connection: Connection, settings: Settings) -> list[Problem]:
    """The longest waiting first."""
    found = []
    for problem, query in _queries(settings).items():
        rows = query.subquery()
        named = select(rows, contacts.c.name, contacts.c.phone).join(contacts, contacts.c.driver_id == rows.c.driver_id)
        for row in connection.execute(named.order_by(rows.c.time).limit(MOST_OF_A_KIND)):
            found.append(Problem(problem, row.driver_id, row.name, row.phone, iso(row.time), row.detail or ""))
    return sorted(found, key=lambda entry: entry.time)


def page(
    connection: Connection, settings: Settings, filters: Filters, first: int, most: int
) -> tuple[int, list[Waiting]]:
    """How many drivers fit, and some of them: the unread first, and then the longest waiting."""
    every = union_all(*(query for kind, query in _queries(settings).items() if filters.kind in ("", kind))).subquery()
    each = select(every.c.driver_id, func.min(every.c.time).label("since")).group_by(every.c.driver_id).subquery()
    query = select(contacts, each.c.since, func.count().over().label("total")).join(
        each, each.c.driver_id == contacts.c.driver_id
    )
    if filters.city:
        query = query.join(drivers, drivers.c.id == each.c.driver_id).where(drivers.c.city == filters.city)
    if filters.assignee:
        query = query.where(contacts.c.assignee == (None if filters.assignee == NOBODY else filters.assignee))
    # A driver who was taken over and has written again has nobody else to answer them.
    is_taken_over = each.c.driver_id.in_(select(drivers.c.id).where(drivers.c.handed_over).correlate(None))
    in_order = query.order_by(
        contacts.c.unread_since.is_(None),
        ~(contacts.c.unread_since.is_not(None) & is_taken_over),
        each.c.since,
        each.c.driver_id,
    )
    rows = connection.execute(in_order.offset(first).limit(most)).all()
    if first and not rows:
        return page(connection, settings, filters, 0, 1)[0], []
    reasons = defaultdict(list)
    for kind, its in _queries(settings, [row.driver_id for row in rows]).items():
        for row in connection.execute(its):
            reasons[row.driver_id].append((kind, row.detail or ""))
    return rows[0].total if rows else 0, [
        Waiting(
            row.driver_id, row.name, row.phone, row.assignee, bool(row.unread_since), row.since, reasons[row.driver_id]
        )
        for row in rows
    ]


def _queries(settings: Settings, only: list[str] | None = None) -> dict[str, Any]:
    """Each gives driver_id, time and detail."""

    def rows(driver_id: Any, time: Any, detail: Any, *conditions: Any) -> Any:
        query = select(driver_id.label("driver_id"), time.label("time"), detail.label("detail")).where(*conditions)
        return query if only is None else query.where(driver_id.in_(only))

    def drivers_since(time: Any, *conditions: Any) -> Any:
        # Spelt so that SQLite takes the index on the time, and not the one on handed_over.
        return rows(
            drivers.c.id, time, drivers.c.stage, time > datetime.min, drivers.c.handed_over.is_not(True), *conditions
        )

    def texts(status: str) -> Any:
        time = func.coalesce(outbox.c.started_at, outbox.c.due_at)
        return rows(outbox.c.driver_id, time, outbox.c.error, outbox.c.status == status, ~outbox.c.handled)

    def alerted(problem: str) -> Any:
        return rows(alerts.c.driver_id, alerts.c.time, alerts.c.step, ~alerts.c.handled, alerts.c.problem == problem)

    unread_since = select(contacts.c.unread_since).filter_by(driver_id=drivers.c.id).scalar_subquery()
    last_written = select(func.max(inbox.c.time)).filter_by(driver_id=drivers.c.id).scalar_subquery()
    to_review = rows(photos.c.driver_id, func.min(photos.c.time), photos.c.step, ~photos.c.reviewed)
    at_approval = drivers.c.stage.in_([step.id for step in settings.steps if step.kind == "approval"])
    queries = (
        drivers_since(drivers.c.person_requested_at),
        drivers_since(drivers.c.stuck_at, drivers.c.person_requested_at.is_(None)),
        rows(
            drivers.c.id,
            func.coalesce(unread_since, last_written, drivers.c.created_at),
            drivers.c.stage,
            drivers.c.handed_over,
        ),
        *map(alerted, (WITHDREW, DISPUTES, AUTO_REPLY)),
        to_review.group_by(photos.c.driver_id, photos.c.step),
        rows(drivers.c.id, drivers.c.stage_since, drivers.c.stage, at_approval),
        *map(texts, ("failed", "unsettled")),
        rows(inbox.c.driver_id, inbox.c.time, literal(""), inbox.c.status == "failed"),
    )
    return dict(zip(KINDS, queries, strict=True))
