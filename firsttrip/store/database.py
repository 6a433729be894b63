"""Open the database, and bring it up to date."""

import os
import sqlite3
import time
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

import psycopg2
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import create_engine, event, text
from sqlalchemy.engine import Connection, Engine, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, DisconnectionError
from sqlalchemy.pool import QueuePool

from firsttrip import paths
from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.remedies import advised
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.record import Driver
from firsttrip.store.rows import may_write

_IDLE_SECONDS = 1


def database_url() -> str:
    url = os.environ.get("FIRSTTRIP_DATABASE_URL") or f"sqlite:///{paths.home() / 'firsttrip.db'}"
    if url.startswith("sqlite:///"):
        return f"sqlite:///{_sqlite_file(url.removeprefix('sqlite:///'))}"
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgresql", "postgres", "postgresql+psycopg2"):
        raise InputError("FIRSTTRIP_DATABASE_URL must start with postgresql:// or sqlite:///. The driver is psycopg2.")
    try:
        return make_url(f"postgresql://{rest}").render_as_string(hide_password=False)
    except (ArgumentError, ValueError) as error:
        raise InputError("FIRSTTRIP_DATABASE_URL must look like postgresql://user:password@host:5432/name.") from error


def _sqlite_file(name: str) -> Path:
    """A relative path counts from the project's folder, so that every command finds the one database."""
    has_project = os.environ.get("FIRSTTRIP_PROJECT") or paths.project() == Path.cwd()
    if not name.startswith("/") and not (name and has_project):
        raise InputError(
            "FIRSTTRIP_DATABASE_URL has a relative path, which from this folder would be another database. "
            "Give the whole path, after four slashes: sqlite:////var/lib/firsttrip/firsttrip.db."
        )
    return paths.project() / name


def with_remedy(error: Any) -> str:
    """The database's own words in one of SQLAlchemy's errors, and what to do."""
    cause = str(error.orig)
    if not isinstance(error.orig, sqlite3.Error):
        remedy = "See that PostgreSQL runs, and that FIRSTTRIP_DATABASE_URL names it with a user who may write there."
    elif "locked" in cause:
        remedy = "Wait for the program that is writing to it, or stop that one, and run the command again."
    elif "malformed" in cause or "not a database" in cause:
        remedy = "If that is the right file, put a backup in its place with `firsttrip restore FILE --replace`."
    else:
        remedy = (
            "See that its folder exists, can be written and has room. "
            "FIRSTTRIP_DATABASE_URL names the file, or else it is in FIRSTTRIP_HOME."
        )
    return advised(cause, remedy)


class Store:
    def __init__(self, url: str | None = None, migrate: bool = True) -> None:
        self.engine = _connect(url or database_url())
        self.is_shared = self.engine.dialect.name == "postgresql"  # so other gateways may be using it
        self._reader = self.engine.execution_options(only_reads=True)
        try:
            if migrate:
                self._migrate()
        except DatabaseError as error:
            raise InputError(f"Cannot open the database: {with_remedy(error)}") from error

    def driver(self, driver_id: str) -> Driver | None:
        with self.reading() as connection:
            return load_driver(connection, driver_id)

    def transaction(self) -> AbstractContextManager[Connection]:
        return self.engine.begin()

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that only reads, and holds up no writer."""
        return self._reader.begin()

    def drop_erased_pages(self) -> None:
        """SQLite's write-ahead log would keep what was deleted, until it is written over."""
        if self.engine.dialect.name == "sqlite":
            # It holds up writers while it waits for readers, so it waits briefly, and leaves a long export alone.
            with closing(sqlite3.connect(self.engine.url.database, timeout=0.2)) as connection:
                for _ in range(10):
                    if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                        return
                    time.sleep(0.3)

    def verify(self, driver_id: str, step: str, accepted: bool, reason: str = "") -> None:
        """Record what staff found, without telling the driver."""
        with self.engine.begin() as connection, changing(connection, driver_id) as driver:
            driver.verify(step, accepted, now(), reason)

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.reading() as connection:
            if MigrationContext.configure(connection).get_current_revision() == _latest_revision(config):
                return
        with self.engine.begin() as connection:
            if connection.dialect.name == "postgresql":  # processes that start together take turns
                connection.execute(text("SELECT pg_advisory_xact_lock(1)"))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise InputError(
                    advised(f"The database was written by a newer firsttrip: {error}", "Upgrade firsttrip.")
                ) from error


def _latest_revision(config: Config) -> str:
    return ScriptDirectory.from_config(config).get_current_head()


def _connect(url: str) -> Engine:
    # Parameters hold what drivers wrote, and must stay out of error logs.
    if not url.startswith("sqlite"):
        # Keepalives, here and at the server, free the locks of a machine that has vanished.
        options: dict[str, Any] = {"connect_timeout": 3, "keepalives_idle": 20, "tcp_user_timeout": 60_000}
        engine = create_engine(url, future=True, hide_parameters=True, pool_size=8, connect_args=options)
        event.listen(engine, "connect", _set_up_postgres)
        event.listen(engine, "begin", _begin_in_postgres)
        event.listen(engine, "checkout", _test_if_idle)
        return engine
    options = {"timeout": 30, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(
        url, future=True, hide_parameters=True, connect_args=options, poolclass=QueuePool, max_overflow=-1
    )
    event.listen(engine, "connect", _set_up_sqlite)
    event.listen(engine, "begin", _begin_in_sqlite)
    return engine


def _set_up_postgres(connection: Any, _: object) -> None:
    with connection, connection.cursor() as cursor:
        cursor.execute("SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 30000")


def _test_if_idle(connection: Any, record: Any, _: object) -> None:
    """The server may have restarted. Testing a connection at every use would slow every turn."""
    if time.monotonic() - record.info.get("used_at", time.monotonic()) > _IDLE_SECONDS:
        try:
            with connection, connection.cursor() as cursor:
                cursor.execute("SELECT 1")
        except psycopg2.Error as error:
            raise DisconnectionError from error
    record.info["used_at"] = time.monotonic()


def _begin_in_postgres(connection: Connection) -> None:
    """A reader sees one snapshot. psycopg2 sends the level with its BEGIN, at no cost."""
    connection.connection.dbapi_connection.isolation_level = (
        "READ COMMITTED" if may_write(connection) else "REPEATABLE READ"
    )


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")  # what is erased must not linger in the file's free pages
    connection.execute("PRAGMA journal_mode = WAL")  # readers and the writer do not wait for each other
    connection.execute("PRAGMA synchronous = FULL")


def _begin_in_sqlite(connection: Connection) -> None:
    """SQLite has no row locks, so a transaction that may write takes the write lock before it reads."""
    connection.exec_driver_sql("BEGIN IMMEDIATE" if may_write(connection) else "BEGIN")
