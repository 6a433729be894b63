"""Answer a request in time. Whatever goes wrong, the approved text goes out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from firsttrip.nlg.request import WordingRequest
from firsttrip.project.responses import may_reword
from firsttrip.project.sign_off import SignOff
from firsttrip.social import Reply, ReplyGenerator
from firsttrip.social.generator import NO_LIMITS, Limits
from firsttrip.social.words import opening

PATIENCE = 1.5  # seconds, inside the client's 2

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Worder:
    """Decodes off the event loop, one reply at a time. A reply that comes too late is still finished, for the cache."""

    def __init__(
        self,
        generator: ReplyGenerator,
        most_waiting: int = 32,
        sign_off: SignOff | None = None,
        limits: Limits = NO_LIMITS,
    ) -> None:
        self._generator, self._most_waiting = generator, most_waiting
        self._sign_off, self._limits = sign_off or SignOff(), limits
        self._decoding, self._looking_up, self._waiting = ThreadPoolExecutor(1), ThreadPoolExecutor(1), 0

    async def word(self, request: WordingRequest) -> dict[str, Any]:
        content = request.approved["text"]
        reply = await self._in_time(request) or self._generator.approved(content)
        scores = {"politeness": reply.politeness, "positivity": reply.positivity}
        wording = {"source": reply.source, **scores, "target": request.levels.dict()}
        return {**request.approved, "text": reply.text, "approved_text": content, "wording": wording}

    async def _in_time(self, request: WordingRequest) -> Reply | None:
        if not may_reword(request.approved):
            return None
        try:
            return await asyncio.wait_for(self._reword(request), PATIENCE)
        except asyncio.TimeoutError:
            return None
        except Exception as error:
            logger.error(
                "Sending the approved text, because the generator raised %s. "
                "If it goes on, run `firsttrip preview` to see the whole error.",
                type(error).__name__,
            )
            return None

    async def _reword(self, request: WordingRequest) -> Reply | None:
        content, levels, turn = request.approved["text"], request.levels, request.turn
        if pins := self._sign_off.pins(request.response, content, turn.template):
            freshest = min(pins, key=lambda text: (text in turn.previous, turn.openings.count(opening(text))))
            return await self._quickly(self._generator.approved, freshest)
        arguments = (content, levels.politeness, levels.positivity, turn)
        limits = NO_LIMITS if request.is_draft else self._limits
        reply = partial(self._generator.reply_in_turn, *arguments, limits=limits)
        if limits.previewed is not None or await self._quickly(self._generator.is_ready, *arguments):
            return await self._quickly(reply)
        return await self._decode(reply)

    def _quickly(self, function: Callable[..., Result], *arguments: Any) -> Awaitable[Result]:
        """In a thread of its own, so that a cached reply never waits behind a decoding."""
        return asyncio.get_running_loop().run_in_executor(self._looking_up, function, *arguments)

    async def _decode(self, decode: Callable[[], Reply]) -> Reply | None:
        if self._waiting >= self._most_waiting:
            return None
        self._waiting += 1
        job = asyncio.get_running_loop().run_in_executor(self._decoding, decode)
        job.add_done_callback(self._count_done)
        return await asyncio.shield(job)

    def _count_done(self, _: object) -> None:
        self._waiting -= 1
