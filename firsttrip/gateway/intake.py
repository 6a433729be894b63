"""From Twilio's webhooks to the database, through the spool."""

import asyncio
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from firsttrip.clock import now
from firsttrip.gateway.context import SPOOL, TURNS, Context, logger
from firsttrip.sms import incoming, outcomes
from firsttrip.sms.spool import Spool
from firsttrip.store import DATABASE_DOWN

_MOST_IN_MEMORY = 20_000
_A_MOMENT, _FOR_OTHER_GATEWAYS = 0.2, 5  # seconds


class Intake:
    """While it is not `drained`, nothing is answered or sent: an earlier text or an opt-out might be missing."""

    def __init__(self, context: Context) -> None:
        self._context, self._spool = context, Spool()
        self._unstored: dict[object, str] = {}
        self._stored: dict[Path, asyncio.Event] = {}
        self._in_memory: list[dict[str, Any]] = []  # what a full disk had no room for
        self.drained = False

    def has_unstored_text(self, phone: str) -> bool:
        """One that has not reached the database yet, and may be an opt-out."""
        return phone in self._unstored.values()

    async def accept(self, record: dict[str, Any]) -> bool:
        """Whether a text or a delivery report is safe on disk. It gets a moment to reach the database."""
        record = {**record, "time": now().isoformat()}
        if "phone" in record:
            self._unstored[record["sid"]] = record["phone"]
        try:
            path = await asyncio.to_thread(self._spool.put, record)
        except OSError as error:
            self._keep_in_memory(record, error)
            return False
        self._stored[path] = stored = asyncio.Event()
        self._context.wake(loops=[SPOOL])
        # Other gateways cannot see this spool, so for their sake Twilio is answered only once it is stored.
        is_awaited = self._context.store.is_shared and self.drained
        with suppress(asyncio.TimeoutError):
            if path.exists():
                await asyncio.wait_for(stored.wait(), _FOR_OTHER_GATEWAYS if is_awaited else _A_MOMENT)
        del self._stored[path]
        return True

    async def empty_spool(self) -> None:
        try:
            while self._in_memory:
                await self._store(self._in_memory[0])
                del self._in_memory[0]
            for path in self._spool.waiting():
                await self._store_file(path)
        except DATABASE_DOWN:
            self.drained = False
            raise
        self.drained = True

    def _keep_in_memory(self, record: dict[str, Any], error: OSError) -> None:
        if not self._in_memory:
            logger.error(
                "Cannot write the spool: %s. Texts wait in memory, and in Twilio's list. "
                "Free some room in FIRSTTRIP_HOME, or let this user write to it.",
                error.strerror,
            )
        if len(self._in_memory) < _MOST_IN_MEMORY:
            self._in_memory.append(record)
        else:
            self._unstored.pop(record["sid"], None)
        self._context.wake(loops=[SPOOL])

    async def _store_file(self, path: Path) -> None:
        try:
            await self._store(json.loads(path.read_text()))
        except (ValueError, KeyError, TypeError) as error:
            logger.error(
                "Set %s aside, because storing it raised %s. It now ends in .unreadable. "
                "Read it, and answer any text in it from the desk.",
                path,
                type(error).__name__,
            )
            path.replace(path.with_suffix(".unreadable"))
            self._unstored.clear()  # or its sender would never be texted again
        path.unlink(missing_ok=True)
        if stored := self._stored.get(path):
            stored.set()

    async def _store(self, record: dict[str, Any]) -> None:
        fields: dict[str, Any] = record | {"time": datetime.fromisoformat(record["time"])}
        if "row_id" in record:
            await self._context.transact(outcomes.record, self._context.project, outcomes.Report(**fields))
        else:
            await self._context.transact(incoming.receive, self._context.project, incoming.Text(**fields))
        self._unstored.pop(record["sid"], None)
        self._context.wake(loops=[TURNS])  # the sender looks twice a second for what else a text may have queued
