"""Post events to a receiver of webhooks, signed by the Standard Webhooks scheme."""

import asyncio
import json
import random
from datetime import datetime, timedelta, timezone

import aiohttp
from standardwebhooks import Webhook

from firsttrip.clock import now
from firsttrip.gateway import metrics
from firsttrip.gateway.context import Context, logger
from firsttrip.project.receivers import Receiver
from firsttrip.store import Connection, deliveries, outgoing_events
from firsttrip.store.deliveries import DELIVERED, FAILED, PENDING, Delivery
from firsttrip.store.outgoing_events import OutgoingEvent

_AT_ONCE = 8
_TIMEOUT, _LEASE = aiohttp.ClientTimeout(total=15), timedelta(seconds=30)
_LONGEST_WAIT, _MOST_ATTEMPTS = 3600, 120  # seconds. Together they come to more than four days


class Notifier:
    """Each receiver has its own, so that a slow one holds up no other."""

    def __init__(self, context: Context, name: str, receiver: Receiver) -> None:
        self._context, self._name, self._url = context, name, receiver.url
        self._signers = [Webhook(secret) for secret in receiver.secrets()]
        self._session = aiohttp.ClientSession(timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())
        self._under_way = 0

    async def close(self) -> None:
        await self._session.close()

    async def start_deliveries(self) -> float | None:
        """Gives a short pause while there is work, so that a backlog drains quickly."""
        context, room = self._context, _AT_ONCE - self._under_way
        due = await context.read(deliveries.due, self._name, 1) if room else []
        if due:
            for delivery, event in await context.transact(self._claim, room):
                self._under_way += 1
                context.spawn(self._deliver(delivery, event))
            return 0.05
        return 0.1 if self._under_way else None

    def _claim(self, connection: Connection, most: int) -> list[tuple[Delivery, OutgoingEvent]]:
        claimed = deliveries.claim(connection, self._name, most, now() + _LEASE)
        return [(each, event) for each in claimed for event in outgoing_events.find(connection, number=each.event)]

    async def _deliver(self, delivery: Delivery, event: OutgoingEvent) -> None:
        try:
            error = await self._post(event)
            status = DELIVERED if not error else PENDING if delivery.attempts + 1 < _MOST_ATTEMPTS else FAILED
            next_at = now() + (wait_after(delivery.attempts + 1) if status == PENDING else timedelta())
            await self._context.persist(deliveries.settle, delivery, status, error, next_at)
            metrics.WEBHOOKS.labels(self._name, "retried" if status == PENDING else status).inc()
            if error:
                logger.warning(
                    "A webhook failed. Mend the receiver or its url. "
                    "Then `firsttrip webhooks replay --status failed` sends those that were given up.",
                    extra={"event": event.id, "receiver": self._name, "error": error},
                )
                await asyncio.sleep(1)  # or a dead receiver's backlog would take the drivers' share of the processor
        finally:
            self._under_way -= 1

    async def _post(self, event: OutgoingEvent) -> str | None:
        """What went wrong, if anything did. A redirect is not followed, and the answer's body is not read."""
        body, time = json.dumps(event.body), datetime.now(timezone.utc)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(time.timestamp())),
            "webhook-signature": " ".join(signer.sign(event.id, time, body) for signer in self._signers),
        }
        try:
            async with self._session.post(self._url, data=body, headers=headers, allow_redirects=False) as answer:
                return None if 200 <= answer.status < 300 else f"HTTP {answer.status}"
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError) as error:
            return type(error).__name__


def wait_after(attempts: int) -> timedelta:
    return timedelta(seconds=min(2**attempts, _LONGEST_WAIT) * random.uniform(0.9, 1.1))
