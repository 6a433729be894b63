"""Send the outbox at a set rate, and settle the sends whose outcome is not known."""

import asyncio
import random
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from firsttrip.clock import now
from firsttrip.gateway import logs, metrics
from firsttrip.gateway.catching_up import CatchUp
from firsttrip.gateway.context import Context, logger
from firsttrip.gateway.intake import Intake
from firsttrip.sms import claiming, failures, outcomes, pausing
from firsttrip.sms.outcomes import Report
from firsttrip.sms.twilio import CLOCK_SLACK, NotSent, OutcomeUnknown, Refused, Twilio, created_at
from firsttrip.store import Connection, contacts, inbox, outbox, outgoing_events
from firsttrip.store.outbox import Outgoing
from firsttrip.text.segments import count_segments

_MOST_ATTEMPTS = 60  # about three hours of backoff, for a text on which Twilio itself keeps failing
_UNKNOWN_BEFORE_PAUSE = 5
_LONGEST_DOUBT = timedelta(minutes=10)


class Sender:
    def __init__(self, context: Context, twilio: Twilio, intake: Intake, lists: CatchUp) -> None:
        self._context, self._twilio, self._intake, self._lists = context, twilio, intake, lists
        self._unknown_running = 0
        self._settings = context.project.settings.sms
        self._under_way, self._claiming = set[int](), asyncio.Lock()

    async def start_sends(self) -> float | None:
        """Gives the seconds after which the rate lets more go."""
        context = self._context
        while self._intake.drained and self._lists.done and not self._lists.overdue and not context.stopping:
            if (wait := await context.read(claiming.seconds_to_wait, context.project)) != 0:
                return wait
            async with self._claiming:
                if claimed := await context.transact(claiming.claim_at_the_rate, context.project, context.name):
                    self._under_way.add(claimed.text.id)
                    context.spawn(self._send(claimed))
        return None

    async def settle(self) -> None:
        context = self._context
        async with self._claiming:
            in_doubt = await context.read(partial(outbox.find, status=outbox.NOT_SETTLED, handled=False))
            if not any(map(self._needs_settling, in_doubt)):
                return
            rows = await context.transact(outbox.to_settle, context.name, list(self._under_way), self._settle_at())
        for row in rows:
            try:
                await self._ask_twilio(row)
            except OutcomeUnknown:
                status = "unsettled" if now() - (row.started_at or row.due_at) > _LONGEST_DOUBT else "unknown"
                await self._move(row, status, due_at=self._settle_at())
            self._context.wake()

    def _needs_settling(self, row: Outgoing) -> bool:
        if row.status == "sending" and row.gateway not in (None, self._context.name):
            return now() - (row.started_at or row.due_at) > outbox.LONGEST_SEND
        return row.id not in self._under_way and row.due_at <= now()

    async def _send(self, claimed: claiming.Claimed) -> None:
        context, row, phone = self._context, claimed.text, claimed.phone
        ids = logs.about(claimed.cause, row.driver_id) | {"text_id": row.id}
        callback = f"{context.public_url}/webhooks/twilio/status?message={row.id}" if context.public_url else None
        try:
            if self._intake.has_unstored_text(phone):
                raise NotSent("a text from the driver is being stored")
            sid = await self._twilio.send(phone, row.body or row.text, callback)
            self._unknown_running = 0
            logger.info("Sent a text.", extra=ids | {"sid": sid})
            metrics.SENDS.labels("accepted").inc()
            metrics.SEGMENTS.inc(count_segments(row.body or row.text))
            await self._record(Report(row.id, sid, "sent", "", now()))
        except Refused as error:
            failure = failures.of(str(error))
            remedy = failure.remedy or "Run `firsttrip drivers problems` to see who needs a person."
            logger.warning("A text was not sent (%s). %s %s", error, failure.meaning, remedy, extra=ids)
            metrics.SENDS.labels("refused").inc()
            if str(error) == failures.NO_CONNECTION:
                self._lists.lost_connection()
            await self._record(Report(row.id, None, "failed", str(error), now()))
        except NotSent as error:
            logger.info("A text will be tried again (%s).", error, extra=ids)
            metrics.SENDS.labels("retried").inc()
            await self._retry(row, str(error))
        except OutcomeUnknown as error:
            logger.warning("Twilio will be asked whether a text went (%s).", error, extra=ids)
            metrics.SENDS.labels("unknown").inc()
            await self._move(row, "unknown", error=str(error), due_at=self._settle_at())
            self._unknown_running += 1
            if self._unknown_running >= _UNKNOWN_BEFORE_PAUSE:
                await context.persist(pausing.begin, failures.NO_ANSWER)
        finally:
            self._under_way.discard(row.id)
            context.wake(row.driver_id)

    async def _ask_twilio(self, row: Outgoing) -> None:
        """A listed message with the same words, which no other row accounts for, is this one."""
        contact = await self._context.read(partial(contacts.find, driver_id=row.driver_id))
        if not contact or not contact.phone or not row.started_at:
            return  # erased meanwhile
        listed = [m async for m in self._twilio.messages(contact.phone, row.started_at - CLOCK_SLACK, False)]
        if message := await self._context.read(_unaccounted, row, listed):
            error, sent_at = str(message.get("error_code") or ""), max(row.started_at, created_at(message))
            await self._record(Report(row.id, message["sid"], message["status"], error, sent_at))
        elif row.attempts < _MOST_ATTEMPTS and not await self._context.read(_is_overtaken, row):
            await self._retry(row, row.error)
        else:
            await self._move(row, "failed")

    async def _retry(self, row: Outgoing, error: str | None) -> None:
        wait = timedelta(seconds=min(2 ** (row.attempts - 1), 300) * random.uniform(0.5, 1))
        await self._move(row, "queued", error=error, due_at=now() + wait)

    async def _move(self, row: Outgoing, status: str, **columns: object) -> None:
        """A delivery callback may have settled it first, or another gateway may have tried it again."""

        def move(connection: Connection) -> None:
            unchanged = {"id": row.id, "status": outbox.NOT_SETTLED, "attempts": row.attempts}
            is_moved = outbox.update(connection, {"status": status, **columns}, **unchanged)
            if is_moved and status in ("failed", "unsettled") and status != row.status:
                outgoing_events.add(connection, row.driver_id, [("person.needed", {"reason": "not_delivered"})])

        await self._context.persist(move)

    async def _record(self, report: Report) -> None:
        await self._context.persist(outcomes.record, self._context.project, report)

    def _settle_at(self) -> datetime:
        return now() + timedelta(seconds=self._settings.settle_after_seconds)


def _is_overtaken(connection: Connection, row: Outgoing) -> bool:
    return any(text.id > row.id for text in outbox.find(connection, 1, driver_id=row.driver_id, status=outbox.WENT_OUT))


def _unaccounted(connection: Connection, row: Outgoing, listed: list[dict[str, Any]]) -> dict[str, Any] | None:
    """A trial account puts words of its own in front."""
    taken = {text.sid for text in outbox.find(connection, driver_id=row.driver_id)}
    alike = (message for message in listed if (message["body"] or "").endswith(row.body or row.text))
    return next((m for m in alike if m["sid"] not in taken and not inbox.is_known(connection, m["sid"])), None)
