"""Drivers' records as a whole: the conversation log, and erasing a person."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import column, func, inspect, literal, select, table, union_all
from sqlalchemy.engine import Connection

from firsttrip.clock import iso
from firsttrip.project.settings import NO_CITY, Settings
from firsttrip.store import audit, subscriptions
from firsttrip.store.drivers import load_driver
from firsttrip.store.outbox import WENT_OUT
from firsttrip.store.record import FIRST_TRIP
from firsttrip.store.retention import ERASED
from firsttrip.store.schema import drivers, inbox, metadata, outbox, verifications
from firsttrip.text.links import without_links

LOG_COLUMNS = ("driver_id", "sender", "time", "text", "city", "signup_time", "first_trip_time")

_RASA_EVENTS = table("events", column("sender_id"))


def log_columns(value_steps: Sequence[str]) -> list[str]:
    return [*LOG_COLUMNS, *(f"value_{step}" if step in (*LOG_COLUMNS, "age") else step for step in value_steps)]


def conversation_log(connection: Connection, settings: Settings | None = None) -> Iterator[dict[str, str]]:
    """Every text that came in or went out. A first trip counts from when the company reported it.

    After the log's own columns come those of the steps that hold a value.
    """
    texts = union_all(
        select(inbox.c.driver_id, literal("driver").label("sender"), inbox.c.time, inbox.c.text).where(
            inbox.c.text != ERASED
        ),
        select(outbox.c.driver_id, literal("agent"), outbox.c.sent_at, outbox.c.body).where(
            outbox.c.status.in_(WENT_OUT), outbox.c.body != ERASED
        ),
    ).subquery()
    trips = select(func.min(verifications.c.time)).filter_by(driver_id=drivers.c.id, step=FIRST_TRIP, accepted=True)
    rows = select(texts, func.nullif(drivers.c.city, NO_CITY), drivers.c.created_at, trips.scalar_subquery())
    rows = rows.where(drivers.c.id == texts.c.driver_id).order_by(drivers.c.id, texts.c.time)
    value_steps = settings.value_steps if settings else []
    columns = log_columns(value_steps)
    for driver_id, theirs in groupby(connection.execute(rows.execution_options(stream_results=True)), itemgetter(0)):
        driver = load_driver(connection, driver_id) if value_steps else None
        held = {step.id: value for step, value in driver.values(settings).items()} if driver and settings else {}
        for row in theirs:
            cells = (iso(value) if isinstance(value, datetime) else without_links(value or "") for value in row)
            yield dict(zip(columns, [*cells, *(held.get(step, "") for step in value_steps)], strict=True))


def erase(connection: Connection, driver_id: str, phone: str | None) -> None:
    """Only an opt-out stays, under a keyed hash of the number."""
    if phone:
        subscriptions.forget(connection, phone)
    audit.erase_driver(connection, driver_id)
    for each in reversed(metadata.sorted_tables):
        if "driver_id" in each.c:
            connection.execute(each.delete().filter_by(driver_id=driver_id))
    connection.execute(drivers.delete().filter_by(id=driver_id))
    if inspect(connection).has_table(_RASA_EVENTS.name):
        connection.execute(_RASA_EVENTS.delete().where(_RASA_EVENTS.c.sender_id == driver_id))


def insert_all(connection: Connection, rows: Mapping[str, list[dict[str, Any]]]) -> None:
    """Made-up rows in bulk, by their table's name."""
    for each in metadata.sorted_tables:
        if rows.get(each.name):
            connection.execute(each.insert(), rows[each.name])
