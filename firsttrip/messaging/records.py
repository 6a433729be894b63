"""Drivers' records as a whole: the conversation log, and erasing a person."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import column, func, inspect, literal, select, table, union_all
from sqlalchemy.engine import Connection

from firsttrip.clock import iso
from firsttrip.errors import InputError
from firsttrip.messaging import contacts, uploads
from firsttrip.messaging.outbox import WENT_OUT
from firsttrip.messaging.schema import inbox, outbox, subscriptions
from firsttrip.messaging.spool import Spool
from firsttrip.messaging.tokens import without_links
from firsttrip.onboarding.record import FIRST_TRIP
from firsttrip.onboarding.schema import drivers, metadata, verifications
from firsttrip.onboarding.store import Store

LOG_COLUMNS = ("driver_id", "sender", "time", "text", "city", "signup_time", "first_trip_time")

_RASA_EVENTS = table("events", column("sender_id"))


def conversation_log(connection: Connection) -> Iterator[dict[str, str]]:
    """Every text that came in or went out. A first trip counts from when the company reported it."""
    texts = union_all(
        select(inbox.c.driver_id, literal("driver").label("sender"), inbox.c.time, inbox.c.text).where(
            inbox.c.text.is_not(None)
        ),
        select(outbox.c.driver_id, literal("agent"), outbox.c.sent_at, outbox.c.body).where(
            outbox.c.status.in_(WENT_OUT)
        ),
    ).subquery()
    trips = select(func.min(verifications.c.time)).filter_by(driver_id=drivers.c.id, step=FIRST_TRIP, accepted=True)
    rows = select(texts, drivers.c.city, drivers.c.created_at, trips.scalar_subquery())
    for row in connection.execute(rows.where(drivers.c.id == texts.c.driver_id).order_by(drivers.c.id, texts.c.time)):
        cells = (iso(value) if isinstance(value, datetime) else without_links(value or "") for value in row)
        yield dict(zip(LOG_COLUMNS, cells, strict=True))


def forget(store: Store, who: str, region: str) -> None:
    """Erase a driver, named by id or phone number. Only an opt-out stays, under a hash of the number."""
    with store.engine.begin() as connection:
        driver_id = connection.scalar(select(drivers.c.id).filter_by(id=who))
        contact = contacts.find(connection, driver_id=who) if driver_id else _by_phone(connection, who, region)
        if contact:
            driver_id = contact.driver_id
        if contact and contact.phone:
            Spool().forget(contact.phone)
            subscribed = {"phone_hash": contacts.phone_hash(contact.phone), "opted_out": False}
            connection.execute(subscriptions.delete().filter_by(**subscribed))
        for each in reversed(metadata.sorted_tables):
            if "driver_id" in each.c:
                connection.execute(each.delete().filter_by(driver_id=driver_id))
        connection.execute(drivers.delete().filter_by(id=driver_id))
        if inspect(connection).has_table(_RASA_EVENTS.name):
            connection.execute(_RASA_EVENTS.delete().where(_RASA_EVENTS.c.sender_id == driver_id))
    uploads.forget(driver_id)


def _by_phone(connection: Connection, typed: str, region: str) -> Any:
    if contact := contacts.find(connection, phone=contacts.normalise(typed, region)):
        return contact
    raise InputError(f"No driver has the id or number {typed!r}.")
