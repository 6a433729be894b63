"""Erase old messages and photos. What was recorded from them stays, and so do the words of a consent."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import select, union
from sqlalchemy.engine import Connection

from firsttrip.clock import epoch_seconds
from firsttrip.store import audit, trackers
from firsttrip.store.schema import answers, corrections, inbox, outbox, photos, strangers, turns, unanswered

ERASED = "(erased)"


def drivers_with_old_messages(connection: Connection, before: datetime) -> list[str]:
    olds = (select(table.c.driver_id).where(*old) for table, old in _old(before).items())
    return connection.scalars(union(*olds)).all()


def erase_old(connection: Connection, driver_id: str, before: datetime, consent_steps: Collection[str]) -> list[str]:
    """Gives the addresses of the files that went with the messages."""
    old = {table: [table.c.driver_id == driver_id, *conditions] for table, conditions in _old(before).items()}
    urls = [item["url"] for media in connection.scalars(select(inbox.c.media).where(*old[inbox])) for item in media]
    connection.execute(inbox.update().where(*old[inbox]).values(text=ERASED, media=[]))
    connection.execute(outbox.update().where(*old[outbox]).values(text=ERASED, body=ERASED))
    labelled = corrections.c.message_id.in_(select(turns.c.message_id).where(*old[turns]))
    connection.execute(corrections.delete().filter_by(driver_id=driver_id).where(labelled))
    connection.execute(turns.delete().where(*old[turns]))
    connection.execute(unanswered.delete().filter_by(driver_id=driver_id).where(unanswered.c.time < before))
    connection.execute(photos.delete().where(*old[photos]))
    said = answers.update().filter_by(driver_id=driver_id).where(answers.c.time < before)
    connection.execute(said.where(answers.c.step.not_in(consent_steps)).values(text=""))
    audit.erase_details(connection, driver_id, before)
    if events := trackers.load(connection, driver_id):
        trackers.save(connection, driver_id, [event for event in events if not _is_old_message(event, before)])
    return urls


def erase_strangers(connection: Connection, before: datetime) -> None:
    connection.execute(strangers.delete().where(strangers.c.time < before))


def _old(before: datetime) -> dict[Any, list[Any]]:
    return {
        inbox: [inbox.c.time < before, inbox.c.text != ERASED, inbox.c.status != "pending"],
        outbox: [
            outbox.c.inbox_id.in_(
                select(inbox.c.id).where(inbox.c.driver_id == outbox.c.driver_id, inbox.c.time < before)
            ),
            outbox.c.text != ERASED,
            outbox.c.status.not_in(["queued", "sending", "unknown"]),
        ],
        turns: [turns.c.time < before],
        photos: [photos.c.time < before],
    }


def _is_old_message(event: dict[str, Any], before: datetime) -> bool:
    return event["event"] in ("user", "bot", "entities") and event["timestamp"] < epoch_seconds(before)
