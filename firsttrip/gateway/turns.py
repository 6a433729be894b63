"""Hand the inbox's rows to Rasa, and put each turn's reply in the outbox as one SMS."""

import asyncio
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp
from sqlalchemy import select
from sqlalchemy.engine import Connection, Row

from firsttrip.gateway.context import Context, logger
from firsttrip.messaging import contacts, inbox, outbox, schema
from firsttrip.onboarding.schema import turns
from firsttrip.onboarding.store import Outcome
from firsttrip.segments import count_segments

_AT_ONCE = 4  # turns to a replica
_LONGEST_SMS = 1500  # Twilio's 1,600 characters, less room for the first text's notice
_TRIES_WHILE_HEALTHY = 5


class Turns:
    def __init__(
        self, context: Context, rasa_urls: Sequence[str], actions_url: str, may_run: Callable[[], bool]
    ) -> None:
        self._context, self._rasa_urls, self._actions_url, self._may_run = context, rasa_urls, actions_url, may_run
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=45))
        self._busy: set[str] = set()
        self._failures: Counter[int] = Counter()
        self.healthy_rasas: list[str] = []
        self.actions_healthy = False

    async def close(self) -> None:
        await self._session.close()

    async def check_health(self) -> None:
        actions, *rasas = await asyncio.gather(*map(self._answers, [f"{self._actions_url}/health", *self._rasa_urls]))
        self.actions_healthy = actions
        self.healthy_rasas = [url for url, up in zip(self._rasa_urls, rasas, strict=True) if up]

    async def start_turns(self) -> None:
        most = _AT_ONCE * len(self.healthy_rasas)
        if not self._may_run() or not self.actions_healthy or len(self._busy) >= most:
            return
        busy = set(self._busy)  # a turn that ends during the query may still show as pending in it
        for row in await self._context.transact(inbox.ready, 2 * most):
            if row.driver_id not in busy and len(self._busy) < most:
                self._busy.add(row.driver_id)
                self._context.spawn(self._take(row))

    async def _answers(self, url: str) -> bool:
        try:
            async with self._session.get(url, timeout=aiohttp.ClientTimeout(total=10)) as response:
                return response.status == 200
        except (aiohttp.ClientError, asyncio.TimeoutError):
            return False

    async def _take(self, row: Row) -> None:
        try:
            if metadata := await self._context.transact(_stamp, row):
                texts = await self._ask_rasa(row, metadata)
                if not await self._context.transact(_finish, row, texts):
                    await self._count_failure(row)
                    return
            self._failures.pop(row.id, None)
        except Exception as error:
            logger.warning("Turn %s failed with %s, and will be tried again.", row.id, type(error).__name__)
            await asyncio.sleep(1)
        finally:
            self._busy.discard(row.driver_id)
            self._context.wake()

    async def _ask_rasa(self, row: Row, metadata: dict[str, Any]) -> list[dict[str, Any]]:
        urls = self.healthy_rasas or self._rasa_urls
        url = urls[zlib.crc32(row.driver_id.encode()) % len(urls)]
        body = {"sender": row.driver_id, "text": "" if row.event else row.text, "metadata": metadata}
        async with self._session.post(f"{url}/webhooks/sms/turn", json=body, raise_for_status=True) as response:
            return await response.json()

    async def _count_failure(self, row: Row) -> None:
        """A text that fails again and again while all is well is left to staff, so that later ones can go on."""
        await self.check_health()
        self._failures[row.id] += self.actions_healthy
        await asyncio.sleep(2 ** self._failures[row.id] / 2)
        if self._failures[row.id] >= _TRIES_WHILE_HEALTHY:
            logger.error("Gave up on turn %s.", row.id)
            await self._context.transact(_mark, row, "failed")
            del self._failures[row.id]


def _mark(connection: Connection, row: Row, status: str) -> bool:
    return bool(
        connection.execute(schema.inbox.update().filter_by(id=row.id, status="pending").values(status=status)).rowcount
    )


def _is_needless(connection: Connection, row: Row) -> bool:
    """A nudge, when the driver has written since."""
    return row.event == {"type": "nudge"} and inbox.wrote_since(connection, row.driver_id, row.time)


def _stamp(connection: Connection, row: Row) -> dict[str, Any] | None:
    if _is_needless(connection, row) or not contacts.find(connection, driver_id=row.driver_id):
        _mark(connection, row, "ignored")
        return None
    question, coming = outbox.question_seen(connection, row.driver_id, row.time)
    connection.execute(schema.inbox.update().filter_by(id=row.id).values(seen_question=question))
    photos = [item["url"] for item in row.media if item["type"].startswith(("image/", "application/pdf"))]
    return {
        "message_id": row.key,
        "seen": {"question": question, "more_coming": coming},
        "photos": photos,
        "event": row.event,
    }


def _finish(connection: Connection, row: Row, texts: list[dict[str, Any]]) -> bool:
    """False when the turn did not run to its end. Rasa hides that, so the store is asked."""
    outcome = connection.scalar(select(turns.c.outcome).filter_by(driver_id=row.driver_id, message_id=row.key))
    if outcome is None or len(texts) != len(outcome["replies"]):
        return False
    contact = contacts.find(connection, driver_id=row.driver_id)
    if not contact or not _mark(connection, row, "done"):
        return True
    if texts:
        unwanted = contacts.is_opted_out(connection, contact.phone) or _is_needless(connection, row)
        columns = {"question": outcome["open_question"], "awaits_driver": outcome["awaits_driver"]}
        columns["status"] = "cancelled" if unwanted else "queued"
        text, columns["wording"] = one_sms(texts)
        outbox.add(connection, row.driver_id, row.id, _kind(connection, row), text, **columns)
    return True


def one_sms(texts: Sequence[Outcome]) -> tuple[str, list[dict[str, Any]]]:
    """A turn's texts joined, with how each was worded. Rewording may cost one segment in all."""
    parts = [dict(text) for text in texts]

    def joined(key: str) -> str:
        return " ".join(part[key] for part in parts)

    while len(parts) > 1 and len(joined("approved_text")) > _LONGEST_SMS:
        del parts[0]  # the open question is last, and must stay
    for part in reversed(parts):
        fits = len(joined("text")) <= _LONGEST_SMS
        if not fits or count_segments(joined("text")) > count_segments(joined("approved_text")) + 1:
            part.update(text=part["approved_text"], wording={"source": "approved"})
    return joined("text"), [{"response": part["response"], **part["wording"]} for part in parts]


def _kind(connection: Connection, row: Row) -> str:
    """Only a notice or a nudge waits for the end of quiet hours."""
    if row.event == {"type": "nudge"}:
        return "nudge"
    asked_for = row.text is not None or row.event.get("at_once") or inbox.is_awake(connection, row.driver_id)
    return "reply" if asked_for else "notice"
