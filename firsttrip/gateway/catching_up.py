"""Read Twilio's list for the texts and the delivery reports that no webhook brought."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from firsttrip.clock import now
from firsttrip.gateway.context import Context, logger
from firsttrip.sms import failures, incoming, outcomes, pausing
from firsttrip.sms.twilio import CLOCK_SLACK, Denied, OutcomeUnknown, Twilio, Unreachable, created_at
from firsttrip.store import Connection, contacts, inbox, outbox
from firsttrip.store.outbox import Outgoing

_OVERLAP = timedelta(minutes=5)  # a message can appear in the list some time after its date
_TRIES_BEFORE_GOING_ON, _TRIES_FOR_MEDIA = 4, 3
_OLDEST_REPORT, _REPORTS_IN_A_ROUND, _AT_ONCE = timedelta(days=7), 100, 5
_SECONDS_FOR_REPORTS, _FOR_OTHER_SPOOLS = 10, 2
_LOST_MEDIA = [{"url": "", "type": ""}]  # the driver is asked for a photo


class CatchUp:
    """Until it is `done` once, nothing is answered or sent. While it is `overdue`, nothing is sent."""

    def __init__(self, context: Context, twilio: Twilio) -> None:
        self._context, self._twilio = context, twilio
        self._failures, self._next_at, self._done_at, self.overdue = 0, 0.0, 0.0, False
        self._tried_at = 0.0

    @property
    def done(self) -> bool:
        """After an outage of a shared database it is needed again, since another gateway's spool may hold texts."""
        return self._done_at > self._context.last_outage

    def lost_connection(self) -> None:
        """Webhooks will have been lost too, and an opt-out may be among them."""
        self.overdue, self._next_at = True, 0.0

    async def catch_up(self) -> None:
        started, outage = time.monotonic(), self._context.last_outage
        if started < (outage + _FOR_OTHER_SPOOLS if outage > self._tried_at else self._next_at):
            return
        self._tried_at = started
        usual = self._context.project.settings.sms.catch_up_seconds or 60
        self._next_at = time.monotonic() + (usual if self.done and not self.overdue else 2)
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._make_up_reports(), _SECONDS_FOR_REPORTS)
        try:
            await self._make_up_texts()
            self._failures, self._done_at, self.overdue = 0, started, False
        except OutcomeUnknown as error:
            logger.warning(
                "Could not read Twilio's list of messages (%s). If it goes on, run `firsttrip doctor`.", error
            )
            if isinstance(error, Denied):
                await self._context.transact(pausing.begin, failures.WRONG_CREDENTIALS)
            self._failures += 1
            self._done_at = started if self._failures >= _TRIES_BEFORE_GOING_ON else self._done_at
            self.overdue &= isinstance(error, Unreachable)
        if self.done and not self.overdue:
            self._next_at = time.monotonic() + usual
        self._context.wake()

    async def _make_up_texts(self) -> None:
        context, account, started = self._context, self._twilio.account, now()
        first, last = await context.transact(inbox.listed_between, started)
        if context.project.settings.sms.catch_up_seconds:
            since, numbers = max(first, last - _OVERLAP), [None] if account.service else account.numbers
            listed = [message for to in numbers async for message in self._twilio.messages(to, since, True)]
            inbound = [message for message in reversed(listed) if message["direction"] == "inbound"]
            ours = [message for message in inbound if account.owns(message["to"], message.get("messaging_service_sid"))]
            for message in sorted(await context.read(_unknown, ours), key=created_at):
                details = message["sid"], message["from"], message["body"] or "", created_at(message)
                text = incoming.Text(*details, await self._media(message), message["to"])
                await context.transact(incoming.receive, context.project, text)
                logger.info("Found a text in Twilio's list.", extra={"message_id": text.sid})
            await context.transact(pausing.twilio_answered)
        await context.transact(inbox.set_listed, started)

    async def _media(self, message: dict[str, Any]) -> list[dict[str, str]]:
        """Attachments that cannot be had must not hold up the texts behind them."""
        if not int(message.get("num_media") or 0):
            return []
        for _ in range(_TRIES_FOR_MEDIA):
            with suppress(OutcomeUnknown):
                return await self._twilio.media(message["sid"]) or _LOST_MEDIA
            await asyncio.sleep(0.5)
        logger.warning("Twilio did not give the attachments of %s. Look for them in its console.", message["sid"])
        return _LOST_MEDIA

    async def _make_up_reports(self) -> None:
        rows = await self._context.read(outbox.unreported, now() - _OLDEST_REPORT, _REPORTS_IN_A_ROUND)
        for first in range(0, len(rows), _AT_ONCE):
            await asyncio.gather(*map(self._look_up, rows[first : first + _AT_ONCE]), return_exceptions=True)

    async def _look_up(self, row: Outgoing) -> None:
        context = self._context
        contact = await context.read(lambda connection: contacts.find(connection, driver_id=row.driver_id))
        report = outcomes.Report(row.id, row.sid, "sent", "", now())
        if contact and contact.phone:
            async for message in self._twilio.messages(contact.phone, (row.started_at or now()) - CLOCK_SLACK, False):
                if message["sid"] == row.sid:
                    error = str(message.get("error_code") or "")
                    report = outcomes.Report(row.id, row.sid, message["status"], error, now())
                    break
        await context.transact(outcomes.record, context.project, report)


def _unknown(connection: Connection, messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [message for message in messages if not inbox.is_known(connection, message["sid"])]
