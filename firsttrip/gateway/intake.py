"""From Twilio to the database: through the spool, and from Twilio's list for what no webhook brought."""

import asyncio
import json
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from firsttrip.clock import now
from firsttrip.gateway.context import Context, logger
from firsttrip.sms import incoming, outgoing
from firsttrip.sms.spool import Spool
from firsttrip.sms.twilio import OutcomeUnknown, Twilio, created_at
from firsttrip.store import DATABASE_DOWN, Connection, inbox

_OVERLAP = timedelta(minutes=5)  # a message can appear in the list some time after its date
_TRIES_BEFORE_GOING_ON = 4


class Intake:
    """Until it has `caught_up`, nothing is answered or sent: an earlier text or an opt-out might be missing."""

    def __init__(self, context: Context, twilio: Twilio) -> None:
        self._context, self._twilio, self._spool = context, twilio, Spool()
        self._unstored: dict[object, str] = {}
        self._failures, self._listed, self._drained = 0, False, False

    @property
    def caught_up(self) -> bool:
        return self._drained and (self._listed or self._failures >= _TRIES_BEFORE_GOING_ON)

    def has_unstored_text(self, phone: str) -> bool:
        """One that has not reached the database yet, and may be an opt-out."""
        return phone in self._unstored.values()

    async def accept(self, record: dict[str, Any]) -> None:
        """Put a text or a delivery report on disk, and give it a moment to reach the database."""
        if "phone" in record:
            self._unstored[record["sid"]] = record["phone"]
        path = await asyncio.to_thread(self._spool.put, {**record, "time": now().isoformat()})
        self._context.wake()
        for _ in range(10):
            if path.exists():
                await asyncio.sleep(0.02)

    async def empty_spool(self) -> None:
        try:
            for path in self._spool.waiting():
                await self._store(path)
                self._context.wake()
        except DATABASE_DOWN:
            self._drained = False
            raise
        self._drained = True

    async def catch_up(self) -> None:
        started = now()
        first, last = await self._context.transact(inbox.listed_between, started)
        try:
            listed = [m async for m in self._twilio.messages(self._twilio.number, max(first, last - _OVERLAP), True)]
            inbound = [message for message in reversed(listed) if message["direction"] == "inbound"]
            for message in sorted(await self._context.transact(_unknown, inbound), key=created_at):
                media = await self._twilio.media(message["sid"]) if int(message.get("num_media") or 0) else []
                text = incoming.Text(message["sid"], message["from"], message["body"] or "", created_at(message), media)
                await self._context.transact(incoming.receive, self._context.project, text)
        except OutcomeUnknown as error:
            self._failures += 1
            if self._failures < _TRIES_BEFORE_GOING_ON:
                raise
            logger.warning("Could not read Twilio's list of messages (%s).", error)
            return
        await self._context.transact(inbox.set_listed, started)
        self._listed = True
        self._context.wake()

    async def _store(self, path: Path) -> None:
        try:
            record = json.loads(path.read_text())
            record["time"] = datetime.fromisoformat(record["time"])
            if "row_id" in record:
                details = [record[key] for key in ("row_id", "sid", "status", "error", "time")]
                await self._context.transact(outgoing.record_outcome, self._context.project, *details)
            else:
                await self._context.transact(incoming.receive, self._context.project, incoming.Text(**record))
        except (ValueError, KeyError, TypeError) as error:
            logger.error("Set %s aside, because storing it raised %s.", path, type(error).__name__)
            path.replace(path.with_suffix(".unreadable"))
            self._unstored.clear()  # or its sender would never be texted again
            return
        self._unstored.pop(record["sid"], None)
        path.unlink(missing_ok=True)


def _unknown(connection: Connection, messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [message for message in messages if not inbox.is_known(connection, message["sid"])]
