"""The driver record, with its answers, verifications, photos, exposures and alerts."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.project.settings import Settings
from firsttrip.store import outgoing_events, record_events, rows, schema
from firsttrip.store.record import Alert, Answer, Driver, Exposure, Photo, Verification

_HISTORIES = {
    schema.answers: Answer,
    schema.verifications: Verification,
    schema.photos: Photo,
    schema.exposures: Exposure,
    schema.alerts: Alert,
}
_DRIVER = select(schema.drivers).filter_by(id=rows.DRIVER)
_LOCKED = _DRIVER.with_for_update()


def create_driver(connection: Connection, driver_id: str, city: str | None = None) -> Driver:
    driver = Driver(driver_id, now(), city=city)
    connection.execute(schema.drivers.insert(), {"id": driver_id, "created_at": driver.created_at, "city": city})
    return driver


def load_driver(connection: Connection, driver_id: str) -> Driver | None:
    if not (
        row := connection.execute(_LOCKED if rows.may_write(connection) else _DRIVER, {"driver": driver_id}).first()
    ):
        return None
    theirs = {"driver_id": driver_id}
    histories: dict[str, Any] = {
        table.name: rows.find(connection, kind, table, theirs, order="id") for table, kind in _HISTORIES.items()
    }
    return Driver(**row._mapping, **histories)


def save_driver(connection: Connection, driver: Driver, before: Driver, settings: Settings | None) -> None:
    """Store what has changed since `before` was loaded. Given `settings`, the company's systems are told of it."""
    if driver == before:
        return
    changes = {column.name: getattr(driver, column.name) for column in schema.drivers.c if column.name != "id"}
    rows.update(connection, schema.drivers, changes, {"id": driver.id})
    for table in _HISTORIES:
        entries, known = getattr(driver, table.name), getattr(before, table.name)
        if entries[: len(known)] != known:
            connection.execute(table.delete().filter_by(driver_id=driver.id))
            known = []
        for entry in entries[len(known) :]:
            rows.insert(connection, table, {"driver_id": driver.id, **asdict(entry)})
    if settings:
        outgoing_events.add(connection, driver.id, record_events.between(before, driver, settings))


@contextmanager
def changing(connection: Connection, driver_id: str, settings: Settings | None = None) -> Iterator[Driver]:
    """A driver to change outside a turn."""
    if not (driver := load_driver(connection, driver_id)):
        raise InputError(f"There is no driver {driver_id}. Search for them at the desk to find their id.")
    before = deepcopy(driver)
    yield driver
    save_driver(connection, driver, before, settings)


def city_of(connection: Connection, driver_id: str) -> str | None:
    return next((row.city for row in connection.execute(_DRIVER, {"driver": driver_id})), None)


def reminder_of(connection: Connection, driver_id: str) -> datetime | None:
    return next((row.remind_at for row in connection.execute(_DRIVER, {"driver": driver_id})), None)


def due_an_expiry_notice(connection: Connection) -> list[str]:
    """In one order, in which all gateways then lock them."""
    due = select(schema.drivers.c.id).where(schema.drivers.c.expiry_notice_at <= now()).limit(200)
    return sorted(connection.scalars(due))
