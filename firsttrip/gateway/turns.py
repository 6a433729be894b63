"""Run the inbox's turns, one at a time to a driver, and try again those that fail."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import aiohttp

from firsttrip.gateway import logs, metrics, replies
from firsttrip.gateway.backends import Backends, NotReady
from firsttrip.gateway.context import Context, logger
from firsttrip.store import DATABASE_DOWN, Connection, contacts, inbox, leases, outbox, outgoing_events, whole_records
from firsttrip.store.inbox import Incoming
from firsttrip.store.priorities import BULK

_AT_ONCE = 6  # turns to a replica
_TRIES_WHILE_HEALTHY = 5
_BULK_AHEAD = 3  # texts. More would only grow stale in the outbox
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
        for row in await self._context.read(_next_turns, 2 * most, self._context.name):
            # First texts and nudges take only what room the others leave, or live replies would slow down.
            room = most if row.priority != BULK else most // _AT_ONCE
            if row.driver_id not in busy and len(self._busy) < room:
                self._busy.add(row.driver_id)
                self._context.spawn(self._take(row))

    async def _take(self, row: Incoming) -> None:
        try:
            if await self._run(row):
                self._failures.pop(row.id, None)
            else:
                await self._count_failure(row)
        except _OUTAGES as error:
            logger.warning(
                "A turn waits, because of %s. "
                "If it goes on, see what /health says is down, and run `firsttrip doctor`.",
                type(error).__name__,
                extra=logs.about(row.key, row.driver_id),
            )
            with suppress(*DATABASE_DOWN):  # another gateway may be able to take it
                await self._context.transact(leases.give_back, row.driver_id, self._context.name)
            await asyncio.sleep(1)
        finally:
            self._busy.discard(row.driver_id)
            self._context.wake(row.driver_id)

    async def _run(self, row: Incoming) -> bool:
        context, started = self._context, time.monotonic()
        try:
            if not (turn := await context.transact(replies.stamp, context, row)):
                return True
            texts = await self._backends.take_turn(turn)
            outcome = await context.transact(replies.finish, context, row, turn, texts)
        except _OUTAGES:
            raise
        except Exception as error:
            logger.warning(
                "A turn failed with %s. If it keeps failing, read actions.log and Rasa's log in FIRSTTRIP_HOME/logs.",
                type(error).__name__,
                extra=logs.about(row.key, row.driver_id),
            )
            return False
        metrics.TURN_SECONDS.observe(seconds := time.monotonic() - started)
        metrics.count_turn(outcome, texts, is_to_a_message=not row.event)
        details = logs.about(row.key, row.driver_id) | {"seconds": round(seconds, 3)}
        logger.info("Took a turn.", extra=details)
        return True

    async def _count_failure(self, row: Incoming) -> None:
        """A text that fails again and again while all is well is left to staff, so that later ones can go on."""
        await self._backends.check_health()
        self._failures[row.id] += self._backends.actions_healthy and bool(self._backends.healthy_rasas)
        await asyncio.sleep(2 ** self._failures[row.id] / 2)
        if self._failures[row.id] >= _TRIES_WHILE_HEALTHY:
            logger.error(
                "Gave up on a turn, and left it to staff. Answer the driver from the desk's queue.",
                extra=logs.about(row.key, row.driver_id),
            )
            metrics.TURNS.labels("failed").inc()
            await self._context.transact(_leave_to_staff, row)
            del self._failures[row.id]


def _leave_to_staff(connection: Connection, row: Incoming) -> None:
    if not contacts.find(connection, driver_id=row.driver_id):
        whole_records.erase(connection, row.driver_id, None)  # they were erased meanwhile
    elif inbox.mark(connection, row, "failed"):
        outgoing_events.add(connection, row.driver_id, [("person.needed", {"reason": "not_answered"})])


def _next_turns(connection: Connection, most: int, gateway: str) -> list[Incoming]:
    due = inbox.due_priorities(connection)
    urgent = [row for each in due if each != BULK for row in inbox.ready(connection, each, most, gateway)]
    if urgent or BULK not in due or len(outbox.due(connection, BULK)) >= _BULK_AHEAD:
        return urgent
    return inbox.ready(connection, BULK, most, gateway)
