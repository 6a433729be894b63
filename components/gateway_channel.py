"""The private channel on which the gateway hands turns to Rasa."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels.channel import InputChannel, OutputChannel, UserMessage
from rasa.core.lock_store import LockError
from rasa.shared.exceptions import ConnectionException
from redis import RedisError
from sanic import Blueprint, Request, response

_STORE_DOWN = (RedisError, LockError, ConnectionException)

logger = logging.getLogger(__name__)


class _Collector(OutputChannel):
    def __init__(self, channel: str) -> None:
        self.texts: list[dict[str, Any]] = []
        self._channel = channel

    def name(self) -> str:
        return self._channel

    async def send_response(self, recipient_id: str, message: dict[str, Any]) -> None:
        text = message.get("text") or ""
        approved, wording = message.get("approved_text", text), message.get("wording", {"source": "approved"})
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
            try:
                await on_new_message(
                    UserMessage(inert, collector, sender, None, channel, metadata=request.json["metadata"])
                )
            except Exception as error:
                logger.error("A turn failed with %s.", type(error).__name__)
                return response.empty(503 if isinstance(error, _STORE_DOWN) else 500)
            return response.json(collector.texts)

        return routes
