"""Open the database, and bring it up to date."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import create_engine, event, select, text
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import OperationalError

from firsttrip import paths
from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.record import Driver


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
        with self.transaction() as connection:
            return load_driver(connection, driver_id)

    def transaction(self) -> AbstractContextManager[Connection]:
        return self.engine.begin()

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


def is_up(connection: Connection) -> bool:
    return connection.scalar(select(1)) == 1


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
