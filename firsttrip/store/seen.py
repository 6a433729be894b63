"""Which question a driver had before them when they wrote."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.engine import Connection, Row

from firsttrip.clock import epoch_seconds
from firsttrip.store.outbox import IN_DOUBT, WENT_OUT
from firsttrip.store.schema import outbox
from firsttrip.understanding.message import Seen


def by_sms(connection: Connection, driver_id: str, time: datetime, reading_seconds: float) -> Seen:
    """The question of the last text that there had been time to read, and whether a later text is on its way."""
    theirs = select(outbox).filter_by(driver_id=driver_id, channel="sms")
    went_out = outbox.c.status.in_(WENT_OUT)
    by_then = theirs.where(went_out, outbox.c.sent_at <= time - timedelta(seconds=reading_seconds))
    on_its_way = outbox.c.status.in_(["queued", *IN_DOUBT])  # the sender may claim it at any moment
    later = theirs.where(on_its_way | (went_out & (outbox.c.sent_at > time)))
    last = connection.execute(by_then.order_by(outbox.c.sent_at.desc(), outbox.c.id.desc()).limit(1)).first()
    return _seen(last, connection.execute(later.limit(1)).first() is not None)


def on_page(connection: Connection, driver_id: str, time: datetime, last_shown: int | None) -> Seen:
    """The chat page names the last message that it showed."""
    theirs = select(outbox).filter_by(driver_id=driver_id).where(outbox.c.status.in_(WENT_OUT))
    later = connection.execute(theirs.where(outbox.c.sent_at > time)).first()
    return _seen(connection.execute(theirs.filter_by(id=last_shown)).first(), later is not None)


def was_disclosed(connection: Connection, driver_id: str, time: datetime) -> bool:
    """Whether a disclosure had gone out by then, and has not been reported undelivered."""
    theirs = select(outbox.c.id).filter_by(driver_id=driver_id, discloses=True).where(outbox.c.status.in_(WENT_OUT))
    return connection.scalar(theirs.where(outbox.c.sent_at <= time).limit(1)) is not None


def _seen(last: Row | None, more_coming: bool) -> Seen:
    return Seen(last.question, more_coming, epoch_seconds(last.sent_at)) if last else Seen(None, more_coming)
