"""Texts from senders that cannot be drivers, which are kept and not answered."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.engine import Connection

from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import strangers


@dataclass(frozen=True)
class StrangersText:
    sender: str
    time: datetime
    text: str


def keep(connection: Connection, text: StrangersText) -> None:
    connection.execute(strangers.insert(), asdict(text))


def latest(connection: Connection, most: int) -> list[StrangersText]:
    return fetch_all(connection, StrangersText, select(strangers).order_by(strangers.c.id.desc()).limit(most))


def forget(connection: Connection, sender: str) -> bool:
    """Whether any text was theirs."""
    return bool(connection.execute(strangers.delete().where(func.lower(strangers.c.sender) == sender.lower())).rowcount)
