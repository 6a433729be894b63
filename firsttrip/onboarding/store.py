"""The database, which owns everything that a driver must not lose."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Table, create_engine, event, select, text
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import OperationalError

from firsttrip import paths
from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.onboarding import schema
from firsttrip.onboarding.record import Answer, Driver, Exposure, Photo, Verification

Outcome = dict[str, Any]

_HISTORIES = {
    schema.answers: Answer,
    schema.verifications: Verification,
    schema.photos: Photo,
    schema.exposures: Exposure,
}


def database_url() -> str:
    url = os.environ.get("FIRSTTRIP_DATABASE_URL") or f"sqlite:///{paths.home() / 'firsttrip.db'}"
    if not url.startswith(("sqlite:///", "postgresql", "postgres://")):
        raise InputError("FIRSTTRIP_DATABASE_URL must start with postgresql:// or sqlite:///.")
    return url.replace("postgres://", "postgresql://", 1)


class Store:
    def __init__(self, url: str | None = None, migrate: bool = True) -> None:
        self.engine = _connect(url or database_url())
        try:
            if migrate:
                self._migrate()
        except OperationalError as error:
            raise InputError(f"Cannot open the database: {str(error.orig).strip()}") from error

    def driver(self, driver_id: str) -> Driver | None:
        with self.engine.begin() as connection:
            return load_driver(connection, driver_id)

    def take_turn(self, driver_id: str, message_id: str, said: str, respond: Callable[[Driver], Outcome]) -> Outcome:
        """Let `respond` change the driver, and keep that with its outcome, all or nothing and once to a message."""
        turns = schema.turns.c
        with self.engine.begin() as connection:
            driver = load_driver(connection, driver_id) or _create(connection, driver_id)
            kept = select(turns.outcome).where(turns.driver_id == driver_id, turns.message_id == message_id)
            if (outcome := connection.scalar(kept)) is not None:
                return outcome
            before = deepcopy(driver)
            outcome = respond(driver)
            save_driver(connection, driver, before)
            turn = {"driver_id": driver_id, "message_id": message_id, "time": now(), "text": said, "outcome": outcome}
            connection.execute(schema.turns.insert(), turn)
            return outcome

    def verify(self, driver_id: str, step: str, accepted: bool, reason: str = "") -> None:
        """Record what staff found, without telling the driver."""
        with self.engine.begin() as connection, changing(connection, driver_id) as driver:
            driver.verify(step, accepted, now(), reason)

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.engine.begin() as connection:
            if connection.dialect.name == "postgresql":  # processes that start together take turns
                connection.execute(text("SELECT pg_advisory_xact_lock(1)"))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise InputError(f"The database was written by a newer firsttrip: {error}") from error


def _connect(url: str) -> Engine:
    # Parameters hold what drivers wrote, and must stay out of error logs.
    if not url.startswith("sqlite"):
        return create_engine(
            url, future=True, hide_parameters=True, pool_pre_ping=True, connect_args={"connect_timeout": 3}
        )
    engine = create_engine(
        url, future=True, hide_parameters=True, connect_args={"timeout": 30, "isolation_level": None}
    )
    # What `drivers forget` deletes must not linger in the file's free pages.
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA secure_delete = ON"))
    # SQLite has no row locks, so a transaction takes the write lock before it reads.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine


def _create(connection: Connection, driver_id: str) -> Driver:
    driver = Driver(driver_id, now())
    connection.execute(schema.drivers.insert(), {"id": driver_id, "created_at": driver.created_at})
    return driver


def load_driver(connection: Connection, driver_id: str) -> Driver | None:
    row = connection.execute(select(schema.drivers).where(schema.drivers.c.id == driver_id).with_for_update()).first()

    def history(table: Table, kind: type) -> list[Any]:
        columns = [table.c[field.name] for field in fields(kind)]
        rows = connection.execute(select(*columns).where(table.c.driver_id == driver_id).order_by(table.c.id))
        return [kind(*values) for values in rows]

    if row is None:
        return None
    histories: dict[str, Any] = {table.name: history(table, kind) for table, kind in _HISTORIES.items()}
    return Driver(**row._mapping, **histories)


def save_driver(connection: Connection, driver: Driver, before: Driver) -> None:
    """Store what has changed since `before` was loaded. Answers, verifications and exposures are only added to."""
    changes = {column.name: getattr(driver, column.name) for column in schema.drivers.c}
    connection.execute(schema.drivers.update().filter_by(id=driver.id), changes)
    for table in _HISTORIES:
        entries, known = getattr(driver, table.name), getattr(before, table.name)
        if table is schema.photos and entries[: len(known)] != known:
            connection.execute(table.delete().filter_by(driver_id=driver.id))
            known = []
        for entry in entries[len(known) :]:
            connection.execute(table.insert(), {"driver_id": driver.id, **asdict(entry)})


@contextmanager
def changing(connection: Connection, driver_id: str) -> Iterator[Driver]:
    """A driver to change outside a turn."""
    if not (driver := load_driver(connection, driver_id)):
        raise InputError(f"There is no driver {driver_id}.")
    before = deepcopy(driver)
    yield driver
    save_driver(connection, driver, before)
