"""Rasa's client of the NLG server. Whatever the server does, the user gets a reply within two seconds."""

import logging
import os
import time
from pathlib import Path
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from firsttrip.nlg import client
from firsttrip.nlg.request import MOST_OPENINGS
from firsttrip.project.sign_off import SignOff
from firsttrip.social.masking import is_filled_from
from firsttrip.social.words import opening

_REST_AFTER_FAILURE = 3.0  # so that a turn of several texts waits for a dead server once

logger = logging.getLogger(__name__)


class SocialNlg(TemplatedNaturalLanguageGenerator):
    def __init__(self, endpoint_config: EndpointConfig, domain: Domain | None) -> None:
        super().__init__(domain.responses if domain else {})
        self._url, self._options = endpoint_config.url, endpoint_config.kwargs
        self._sign_off = SignOff.load(Path(os.environ.get("FIRSTTRIP_PROJECT", ".")))
        self._failed_at = -_REST_AFTER_FAILURE

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: str, **kwargs: Any
    ) -> dict[str, Any] | None:
        approved = kwargs.get("approved") or await super().generate(utter_action, tracker, output_channel, **kwargs)
        if not approved or not approved.get("text"):
            return approved
        given = self._options | ((tracker.latest_message.metadata or {}).get("levels") or {}) | kwargs
        if given.get("reword") is False:
            approved = {**approved, "metadata": {**(approved.get("metadata") or {}), "reword": False}}
        arguments = {name: given[name] for name in ("politeness", "positivity", "place") if name in given}
        message, (previous, opens) = tracker.latest_message.text or "", _last_reply(tracker)
        request = client.request(utter_action, approved, arguments, message, previous, opens)
        request["filled_from"] = kwargs.get("filled_from") or self._template(utter_action, approved["text"])
        request["openings"] = (tracker.latest_message.metadata or {}).get("openings") or _openings(tracker)
        text, wording = await self._ask(request) or (approved["text"], {"source": "approved"})
        text, content = (" ".join(filter(None, [kwargs.get("lead"), each])) for each in (text, approved["text"]))
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            scores = [f"{name} {wording[name]:.2f}" for name in ("politeness", "positivity") if name in wording]
            text += f"  [{', '.join([wording['source'], *scores])}]"
        return {**approved, "text": text, "approved_text": content, "wording": wording}

    def _template(self, response: str, text: str) -> str | None:
        """The longest of those that fit. Where none plainly does, any, and the text is then not reworded."""
        templates = [variation.get("text", "") for variation in self.responses.get(response, [])]
        fitting = [template for template in templates if is_filled_from(text, template)]
        return max(fitting or templates, key=len, default=None)

    async def _ask(self, request: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        if time.monotonic() - self._failed_at < _REST_AFTER_FAILURE:
            return None
        try:
            pins = self._sign_off.pins(request["response"], request["approved"]["text"], request["filled_from"])
            return await client.word(self._url, request, pins)
        except client.NotWorded as cause:
            logger.warning(
                "Sending the approved text, because the NLG server failed: %s. "
                "If it goes on, see that the server runs at the nlg url of the endpoints, and read its log.",
                cause,
            )
            if not isinstance(cause, client.Refused):
                self._failed_at = time.monotonic()
            return None


def _openings(tracker: DialogueStateTracker) -> list[str]:
    texts = [event.text or "" for event in tracker.events if isinstance(event, BotUttered)]
    return [opening(text) for text in texts[-MOST_OPENINGS:]]


def _last_reply(tracker: DialogueStateTracker) -> tuple[str, bool]:
    """The bot's latest run of texts, and whether the user has spoken since."""
    texts: list[str] = []
    user_spoke = False
    for event in reversed(tracker.events):
        if isinstance(event, BotUttered):
            texts.insert(0, event.text or "")
        elif isinstance(event, UserUttered):
            if texts:
                break
            user_spoke = True
    return " ".join(texts), user_spoke
