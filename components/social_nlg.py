"""Rasa's client of the NLG server. Whatever the server does, the user gets a reply within two seconds."""

import asyncio
import logging
import os
import time
from typing import Any

import aiohttp
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from firsttrip.intents.clauses import LONGEST_MESSAGE
from firsttrip.responses import may_reword
from firsttrip.social import guard

_TIMEOUT = 2.0
_REST_AFTER_FAILURE = 3.0  # so that a turn of several texts waits for a dead server once

logger = logging.getLogger(__name__)


class SocialNlg(TemplatedNaturalLanguageGenerator):
    def __init__(self, endpoint_config: EndpointConfig, domain: Domain | None) -> None:
        super().__init__(domain.responses if domain else {})
        self._url, self._options = endpoint_config.url, endpoint_config.kwargs
        self._failed_at = -_REST_AFTER_FAILURE

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: str, **kwargs: Any
    ) -> dict[str, Any] | None:
        approved = await super().generate(utter_action, tracker, output_channel, **kwargs)
        if not approved or not approved.get("text"):
            return approved
        content = " ".join(filter(None, [kwargs.get("lead"), approved["text"]]))
        given = self._options | kwargs
        if given.get("reword") is False:
            approved = {**approved, "metadata": {**(approved.get("metadata") or {}), "reword": False}}
        request = {
            "response": utter_action,
            "approved": {"text": content, "metadata": approved.get("metadata")},
            "arguments": {name: given[name] for name in ("politeness", "positivity", "place") if name in given},
            "tracker": {
                "latest_message": {"text": (tracker.latest_message.text or "")[:LONGEST_MESSAGE]},
                "events": _last_reply(tracker),
            },
            "channel": {"name": output_channel},
        }
        text, wording = await self._ask(request, may_reword(approved)) or (content, {"source": "approved"})
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            scores = [f"{name} {wording[name]:.2f}" for name in ("politeness", "positivity") if name in wording]
            text += f"  [{', '.join([wording['source'], *scores])}]"
        return {**approved, "text": text, "approved_text": content, "wording": wording}

    async def _ask(self, request: dict[str, Any], may_change: bool) -> tuple[str, dict[str, Any]] | None:
        if time.monotonic() - self._failed_at < _REST_AFTER_FAILURE:
            return None
        content = request["approved"]["text"]
        try:
            timeout = aiohttp.ClientTimeout(_TIMEOUT)
            async with aiohttp.request("POST", self._url, json=request, timeout=timeout, raise_for_status=True) as sent:
                answer = await sent.json()
            text, wording = answer["text"], answer["wording"]
            if wording["source"] in ("model", "approved") and (
                text == content or (may_change and guard.fault(content, text) is None)
            ):
                return text, wording
            cause = "its wording was refused"
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError, KeyError, TypeError) as error:
            cause = type(error).__name__
        logger.warning("Sending the approved text, because the NLG server failed: %s.", cause)
        self._failed_at = time.monotonic()
        return None


def _last_reply(tracker: DialogueStateTracker) -> list[dict[str, str]]:
    """The bot's latest run of texts as one event, and after it the user's, if the user spoke last."""
    texts: list[str] = []
    spoke_last = []
    for event in reversed(tracker.events):
        if isinstance(event, BotUttered):
            texts.insert(0, event.text or "")
        elif isinstance(event, UserUttered):
            if texts:
                break
            spoke_last = [{"event": "user"}]
    return [{"event": "bot", "text": " ".join(texts)}, *spoke_last]
