"""Ask the NLG server for a wording, with a trimmed request, and trust nothing in its answer."""

import asyncio
from typing import Any

import aiohttp

from firsttrip.project.responses import Variation, may_reword
from firsttrip.social import guard
from firsttrip.text.segments import LONGEST_MESSAGE

_TIMEOUT = aiohttp.ClientTimeout(2.0)


class NotWorded(Exception):
    """The approved text has to go out. The argument is the cause, and holds nobody's words."""


def request(
    response: str, approved: Variation, arguments: dict[str, Any], message: str, previous: str, opens: bool = True
) -> dict[str, Any]:
    """`previous` is the bot's latest run of texts, and `opens` says that the user has spoken since."""
    events = [{"event": "bot", "text": previous}] + ([{"event": "user"}] if opens else [])
    return {
        "response": response,
        "approved": {"text": approved["text"], "metadata": approved.get("metadata")},
        "arguments": arguments,
        "tracker": {"latest_message": {"text": message[:LONGEST_MESSAGE]}, "events": events},
    }


async def word(url: str, body: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The text, and how it was worded."""
    content = body["approved"]["text"]
    try:
        async with aiohttp.request("POST", url, json=body, timeout=_TIMEOUT, raise_for_status=True) as sent:
            answer = await sent.json()
        text, wording = answer["text"], answer["wording"]
        is_faithful = text == content or (may_reword(body["approved"]) and guard.fault(content, text) is None)
        if is_faithful and wording["source"] in ("model", "approved"):
            return text, wording
    except (aiohttp.ClientError, asyncio.TimeoutError, ValueError, KeyError, TypeError) as error:
        raise NotWorded(type(error).__name__) from error
    raise NotWorded("its wording was refused")
