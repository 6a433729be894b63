"""Rasa's events for each driver."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.store.schema import trackers


def load(connection: Connection, driver_id: str) -> list[dict[str, Any]] | None:
    return connection.scalar(select(trackers.c.events).filter_by(driver_id=driver_id))


def save(connection: Connection, driver_id: str, events: list[dict[str, Any]]) -> None:
    if not connection.execute(trackers.update().filter_by(driver_id=driver_id).values(events=events)).rowcount:
        connection.execute(trackers.insert(), {"driver_id": driver_id, "events": events})


def driver_ids(connection: Connection) -> list[str]:
    return connection.scalars(select(trackers.c.driver_id)).all()
