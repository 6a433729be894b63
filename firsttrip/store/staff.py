"""Staff's accounts and their sessions."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import staff, staff_sessions


@dataclass(frozen=True)
class Account:
    name: str
    role: str
    password_hash: str
    disabled: bool = False


def find(connection: Connection, **equal: object) -> list[Account]:
    return fetch_all(connection, Account, select(staff).filter_by(**equal).order_by(staff.c.name))


def save(connection: Connection, account: Account) -> None:
    """Any change ends the account's sessions."""
    connection.execute(staff_sessions.delete().filter_by(name=account.name))
    if not connection.execute(staff.update().filter_by(name=account.name).values(asdict(account))).rowcount:
        connection.execute(staff.insert(), asdict(account))


def start_session(connection: Connection, token_hash: str, name: str, ends_at: datetime) -> None:
    connection.execute(staff_sessions.delete().where(staff_sessions.c.ends_at < now()))
    connection.execute(staff_sessions.insert(), {"token_hash": token_hash, "name": name, "ends_at": ends_at})


def name_in_session(connection: Connection, token_hash: str) -> str | None:
    theirs = select(staff_sessions.c.name).filter_by(token_hash=token_hash)
    return connection.scalar(theirs.where(staff_sessions.c.ends_at > now()))


def end_session(connection: Connection, token_hash: str) -> None:
    connection.execute(staff_sessions.delete().filter_by(token_hash=token_hash))
