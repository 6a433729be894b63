"""Hand the inbox's rows to Rasa, and put each turn's reply in the outbox as one message."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Any

import aiohttp
from sqlalchemy import select
from sqlalchemy.engine import Connection, Row

from firsttrip.gateway.backends import Backends, NotReady
from firsttrip.gateway.context import DATABASE_DOWN, Context, logger
from firsttrip.messaging import contacts, inbox, outbox, schema, seen
from firsttrip.messaging.joining import one_sms
from firsttrip.onboarding.events import NUDGE
from firsttrip.onboarding.schema import turns

_AT_ONCE = 4  # turns to a replica
_TRIES_WHILE_HEALTHY = 5
_OUTAGES = (*DATABASE_DOWN, aiohttp.ClientConnectionError, NotReady)


class Turns:
    def __init__(self, context: Context, backends: Backends, may_run: Callable[[], bool]) -> None:
        self._context, self._backends, self._may_run = context, backends, may_run
        self._busy: set[str] = set()
        self._failures: Counter[int] = Counter()

    async def start_turns(self) -> None:
        most = _AT_ONCE * len(self._backends.healthy_rasas)
        if not self._may_run() or not self._backends.actions_healthy or len(self._busy) >= most:
            return
        busy = set(self._busy)  # a turn that ends during the query may still show as pending in it
        for row in await self._context.transact(inbox.ready, 2 * most):
            if row.driver_id not in busy and len(self._busy) < most:
                self._busy.add(row.driver_id)
                self._context.spawn(self._take(row))

    async def _take(self, row: Row) -> None:
        try:
            if await self._run(row):
                self._failures.pop(row.id, None)
            else:
                await self._count_failure(row)
        except _OUTAGES as error:
            logger.warning("Turn %s waits, because of %s.", row.id, type(error).__name__)
            await asyncio.sleep(1)
        finally:
            self._busy.discard(row.driver_id)
            self._context.wake(row.driver_id)

    async def _run(self, row: Row) -> bool:
        context = self._context
        try:
            if not (turn := await context.transact(_stamp, context, row)):
                return True
            texts = await self._backends.take_turn(turn)
            return await context.transact(_finish, context, row, turn["channel"], texts)
        except _OUTAGES:
            raise
        except Exception as error:
            logger.warning("Turn %s failed with %s.", row.id, type(error).__name__)
            return False

    async def _count_failure(self, row: Row) -> None:
        """A text that fails again and again while all is well is left to staff, so that later ones can go on."""
        await self._backends.check_health()
        self._failures[row.id] += self._backends.actions_healthy and bool(self._backends.healthy_rasas)
        await asyncio.sleep(2 ** self._failures[row.id] / 2)
        if self._failures[row.id] >= _TRIES_WHILE_HEALTHY:
            logger.error("Gave up on turn %s.", row.id)
            await self._context.transact(inbox.mark, row, "failed")
            del self._failures[row.id]


def _is_needless(connection: Connection, row: Row) -> bool:
    """A nudge, when the driver has written since."""
    return row.event == NUDGE and inbox.wrote_since(connection, row.driver_id, row.time)


def _stamp(connection: Connection, context: Context, row: Row) -> dict[str, Any] | None:
    """The turn for Rasa, with the question that the driver had really been shown on this channel."""
    if _is_needless(connection, row) or not (contact := contacts.find(connection, driver_id=row.driver_id)):
        inbox.mark(connection, row, "ignored")
        return None
    if row.channel == "web":
        shown = seen.on_page(connection, row.driver_id, row.time, row.last_shown)
    else:
        shown = seen.by_sms(connection, row.driver_id, row.time, context.project.settings.sms.reading_seconds)
    connection.execute(schema.inbox.update().filter_by(id=row.id).values(seen_question=shown.question))
    may_link = row.channel == "sms" and context.public_url
    metadata = {
        "message_id": row.key,
        "seen": vars(shown),
        "photos": [item["url"] for item in row.media if item["type"].startswith(("image/", "application/pdf"))],
        "event": row.event,
        "link": context.tokens.link(context.public_url, row.driver_id) if may_link else None,
    }
    channel = row.channel or outbox.channel_for(connection, contact)
    return {"sender": row.driver_id, "text": "" if row.event else row.text, "channel": channel, "metadata": metadata}


def _finish(connection: Connection, context: Context, row: Row, channel: str, texts: list[dict[str, Any]]) -> bool:
    """False when the turn did not run to its end. Rasa hides that, so the store is asked."""
    outcome = connection.scalar(select(turns.c.outcome).filter_by(driver_id=row.driver_id, message_id=row.key))
    if outcome is None or len(texts) != len(outcome["replies"]):
        return False
    contact = contacts.find(connection, driver_id=row.driver_id)
    if not contact or not inbox.mark(connection, row, "done"):
        return True
    if row.event and outcome["handed_over"]:  # staff took over while it was on its way
        inbox.announce(connection, row.driver_id, f"{row.key}:again", row.event)
    if texts:
        unwanted = (channel == "sms" and contacts.is_opted_out(connection, contact.phone)) or _is_needless(
            connection, row
        )
        columns = {"question": outcome["open_question"], "awaits_driver": outcome["awaits_driver"], "channel": channel}
        columns |= {"arm": outcome["arm"], "target": outcome["levels"], "status": "cancelled" if unwanted else "queued"}
        text, columns["wording"] = one_sms(texts)
        columns |= vars(context.scorer.score(text))
        outbox.add(connection, context.project, row.driver_id, row.id, _kind(connection, row), text, **columns)
    return True


def _kind(connection: Connection, row: Row) -> str:
    """Only a notice or a nudge waits for the end of quiet hours."""
    if row.event == NUDGE:
        return "nudge"
    asked_for = row.text is not None or row.event.get("at_once") or inbox.is_awake(connection, row.driver_id)
    return "reply" if asked_for else "notice"
