"""The questions that got no answer."""

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.store.schema import unanswered


def keep(connection: Connection, driver_id: str, text: str) -> None:
    connection.execute(unanswered.insert(), {"driver_id": driver_id, "time": now(), "text": text})


def latest(connection: Connection, most: int) -> list[str]:
    return connection.scalars(select(unanswered.c.text).order_by(unanswered.c.id.desc()).limit(most)).all()
