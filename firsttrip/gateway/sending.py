"""Send the outbox at a set rate, and settle the sends whose outcome is not known."""

import asyncio
import random
import time
from datetime import datetime, timedelta
from functools import partial

from firsttrip.clock import now
from firsttrip.gateway.context import Context, logger
from firsttrip.gateway.intake import Intake
from firsttrip.sms import outgoing
from firsttrip.sms.twilio import NotSent, OutcomeUnknown, Refused, Twilio, created_at
from firsttrip.store import contacts, outbox
from firsttrip.store.outbox import Outgoing

_MOST_ATTEMPTS = 60  # about three hours of backoff
_CLOCK_SLACK = timedelta(minutes=2)
_LONGEST_DOUBT = timedelta(minutes=10)


class Sender:
    def __init__(self, context: Context, twilio: Twilio, intake: Intake) -> None:
        self._context, self._twilio, self._intake = context, twilio, intake
        self._settings = context.project.settings.sms
        self._next_start, self._under_way, self._claiming = 0.0, set[int](), asyncio.Lock()

    async def start_sends(self) -> None:
        while self._intake.caught_up and not self._context.stopping:
            await asyncio.sleep(self._next_start - time.monotonic())
            async with self._claiming:
                if not (claimed := await self._context.transact(outgoing.claim, self._context.project)):
                    return
                self._under_way.add(claimed[0].id)
            self._next_start = time.monotonic() + 1 / self._settings.per_second
            self._context.spawn(self._send(*claimed))

    async def settle(self) -> None:
        async with self._claiming:
            rows = await self._context.transact(outbox.to_settle, list(self._under_way), self._settle_at())
        for row in rows:
            try:
                await self._ask_twilio(row)
            except OutcomeUnknown:
                status = "unsettled" if now() - (row.started_at or row.due_at) > _LONGEST_DOUBT else "unknown"
                await self._move(row, status, due_at=self._settle_at())
            self._context.wake()

    async def _send(self, row: Outgoing, phone: str) -> None:
        context = self._context
        callback = f"{context.public_url}/webhooks/twilio/status?message={row.id}" if context.public_url else None
        try:
            if self._intake.has_unstored_text(phone):
                raise NotSent("a text from the driver is being stored")
            await self._record(row, await self._twilio.send(phone, row.body or row.text, callback), "sent", "", now())
        except Refused as error:
            logger.warning("Twilio refused text %s with error %s.", row.id, error)
            await self._record(row, None, "failed", str(error), now())
        except NotSent as error:
            await self._retry(row, str(error))
        except OutcomeUnknown as error:
            await self._move(row, "unknown", error=str(error), due_at=self._settle_at())
        finally:
            self._under_way.discard(row.id)
            context.wake(row.driver_id)

    async def _ask_twilio(self, row: Outgoing) -> None:
        """A listed message with the same words, which no other row accounts for, is this one."""
        contact = await self._context.transact(partial(contacts.find, driver_id=row.driver_id))
        if not contact or not contact.phone or not row.started_at:
            return  # erased meanwhile
        listed = [m async for m in self._twilio.messages(contact.phone, row.started_at - _CLOCK_SLACK, False)]
        taken = {text.sid for text in await self._context.transact(partial(outbox.find, driver_id=row.driver_id))}
        for message in listed:
            if message["body"] == row.body and message["sid"] not in taken:
                error, sent_at = str(message.get("error_code") or ""), max(row.started_at, created_at(message))
                await self._record(row, message["sid"], message["status"], error, sent_at)
                return
        await self._retry(row, row.error)

    async def _retry(self, row: Outgoing, error: str | None) -> None:
        wait = timedelta(seconds=min(2 ** (row.attempts - 1), 300) * random.uniform(0.5, 1))
        await self._move(row, "queued" if row.attempts < _MOST_ATTEMPTS else "failed", error=error, due_at=now() + wait)

    async def _move(self, row: Outgoing, status: str, **columns: object) -> None:
        """A delivery callback may have settled it first."""
        changes = {"status": status, **columns}
        await self._context.persist(
            lambda connection: outbox.update(connection, changes, id=row.id, status=outbox.IN_DOUBT)
        )

    async def _record(self, row: Outgoing, sid: str | None, status: str, error: str, time: datetime) -> None:
        await self._context.persist(outgoing.record_outcome, self._context.project, row.id, sid, status, error, time)

    def _settle_at(self) -> datetime:
        return now() + timedelta(seconds=self._settings.settle_after_seconds)
