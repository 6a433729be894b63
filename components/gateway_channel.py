"""The private channel on which the gateway hands turns to Rasa."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import Any

from firsttrip.components.abandon import Abandoned, StrictEndpoint
from firsttrip.components.stored_trackers import JUST_READ
from rasa.core.channels.channel import InputChannel, OutputChannel, UserMessage
from rasa.core.lock_store import LockError
from rasa.core.processor import MessageProcessor
from rasa.shared.core.events import ActiveLoop, BotUttered, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import ConnectionException
from redis import RedisError
from sanic import Blueprint, Request, response

from firsttrip.understanding.facts import from_json
from firsttrip.understanding.intents import must_be_heeded

_STORE_DOWN = (RedisError, LockError, ConnectionException)
_PARSER = ThreadPoolExecutor(1)  # one, since a project's own components need not be safe for threads

logger = logging.getLogger(__name__)


class _Collector(OutputChannel):
    def __init__(self, channel: str) -> None:
        self.texts: list[dict[str, Any]] = []
        self._channel = channel

    def name(self) -> str:
        return self._channel

    async def send_response(self, recipient_id: str, message: dict[str, Any]) -> None:
        """Drivers see only text, so buttons become a list of their titles, and an image its address."""
        titles = " / ".join(button["title"] for button in message.get("buttons") or [])
        extras = [titles and f"({titles})", message.get("image")]
        if text := " ".join(filter(None, [message.get("text"), *extras])):
            approved = " ".join(filter(None, [message.get("approved_text") or message.get("text"), *extras]))
            wording = message.get("wording", {"source": "approved"})
            self.texts.append(
                {"response": message.get("utter_action"), "text": text, "approved_text": approved, "wording": wording}
            )


class GatewayChannel(InputChannel):
    """Unlike Rasa's REST channel, it reports a failure, and keeps what drivers write out of the log."""

    @classmethod
    def name(cls) -> str:
        return "gateway"

    def blueprint(self, on_new_message: Callable[[UserMessage], Awaitable[Any]]) -> Blueprint:
        routes = Blueprint("gateway")

        @routes.post("/turn")
        async def turn(request: Request) -> response.HTTPResponse:
            text, sender, channel = (request.json[key] for key in ("text", "sender", "channel"))
            collector = _Collector(channel)
            # Rasa reads a text that starts with a slash as a command.
            inert = f"\N{WORD JOINER}{text}" if text.lstrip().startswith("/") else text
            metadata, agent = request.json["metadata"], request.app.ctx.agent
            message = UserMessage(inert, collector, sender, None, channel, metadata.get("message_id"), metadata)
            try:
                async with agent.lock_store.lock(sender):
                    await _take_turn(agent.processor, message, request.json.get("onboarding_only", False))
            except (Exception, Abandoned) as error:
                logger.error(
                    "A turn failed with %s. If it keeps failing, read actions.log, and run `firsttrip doctor`.",
                    type(error.__cause__ or error).__name__,
                )
                if isinstance(error, Abandoned):
                    return response.empty(error.status)
                return response.empty(503 if isinstance(error, _STORE_DOWN) else 500)
            return response.json(collector.texts)

        return routes


async def _take_turn(processor: MessageProcessor, message: UserMessage, onboarding_only: bool) -> None:
    if not isinstance(processor.action_endpoint, StrictEndpoint):
        strict = StrictEndpoint()
        vars(strict).update(vars(processor.action_endpoint))
        processor.action_endpoint = strict
    tracker = await processor.get_tracker(message.sender_id)
    if tracker.latest_message.message_id == message.message_id:  # a replay: no action runs twice
        since = takewhile(lambda event: not isinstance(event, UserUttered), reversed(tracker.events))
        for said in reversed([event for event in since if isinstance(event, BotUttered)]):
            await message.output_channel.send_response(message.sender_id, said.message())
        return
    message.parse_data = parsed = await _parse_apart(processor, message, tracker)
    if onboarding_only or must_be_heeded(
        [from_json(fact) for fact in parsed.get("facts") or []], bool(tracker.active_loop_name)
    ):
        if tracker.active_loop_name:
            tracker.update_with_events([ActiveLoop(None), SlotSet("requested_slot", None)], processor.domain)
            await processor.save_tracker(tracker)
        message.parse_data = parsed | {"intent": {"name": "onboarding_only", "confidence": 1.0}, "entities": []}
    JUST_READ.set(tracker)
    try:
        await processor.handle_message(message)
    finally:
        JUST_READ.set(None)


async def _parse_apart(processor: MessageProcessor, message: UserMessage, tracker: DialogueStateTracker) -> Any:
    """Rasa runs its models on the event loop, where they would hold up the other turns."""
    parsing = processor.parse_message(message, tracker)
    return await asyncio.get_running_loop().run_in_executor(_PARSER, asyncio.run, parsing)
