"""Twilio's REST API. The SDK's client is not used, since it hides whether a failed send left this machine."""

import asyncio
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp

from firsttrip.errors import InputError

_TIMEOUT = aiohttp.ClientTimeout(total=15)
_VARIABLES = ("TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_NUMBER")


class NotSent(Exception):
    """Twilio did not take the text, and it is safe to try again."""


class Refused(Exception):
    """Twilio will never take the text. The argument is its error code."""


class OutcomeUnknown(Exception):
    """Twilio may have taken the text, or could not be asked."""


@dataclass(frozen=True, repr=False)
class Account:
    sid: str
    token: str
    number: str
    api_url: str

    @classmethod
    def from_environment(cls) -> "Account | None":
        """None when SMS is not set up at all."""
        missing = [name for name in _VARIABLES if not os.environ.get(name)]
        if len(missing) == len(_VARIABLES):
            return None
        if missing:
            raise InputError(f"SMS also needs {' and '.join(missing)}.")
        sid, token, number = (os.environ[name] for name in _VARIABLES)
        return cls(sid, token, number, (os.environ.get("TWILIO_API_URL") or "https://api.twilio.com").rstrip("/"))


def created_at(message: dict[str, Any]) -> datetime:
    return parsedate_to_datetime(message["date_created"]).astimezone(timezone.utc).replace(tzinfo=None)


class Twilio:
    def __init__(self, account: Account) -> None:
        self.number, self._root = account.number, account.api_url
        self._messages = f"{account.api_url}/2010-04-01/Accounts/{account.sid}/Messages"
        # A kept connection that the other end has closed would turn a safe failure into an unknown one.
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True), timeout=_TIMEOUT)
        # Given with each request: a session's own would follow an attachment's redirect to another host.
        self._auth = aiohttp.BasicAuth(account.sid, account.token)

    async def close(self) -> None:
        await self._session.close()

    async def send(self, phone: str, body: str, callback: str | None) -> str:
        """The new message's SID."""
        form = {"To": phone, "From": self.number, "Body": body} | ({"StatusCallback": callback} if callback else {})
        try:
            async with self._session.post(f"{self._messages}.json", data=form, auth=self._auth) as response:
                if response.status in (401, 429):  # a wrong token can be mended, and the text should wait for that
                    raise NotSent(f"HTTP {response.status}")
                if response.status >= 500:
                    raise OutcomeUnknown(f"HTTP {response.status}")
                answer = await response.json(content_type=None)
                if response.status >= 400:
                    raise Refused(str(answer.get("code") or response.status))
                return str(answer["sid"])
        except aiohttp.ClientConnectorError as error:
            raise NotSent("no connection") from error
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError, KeyError, AttributeError) as error:
            raise OutcomeUnknown(type(error).__name__) from error

    async def messages(self, to: str, since: datetime, by_date_sent: bool) -> AsyncIterator[dict[str, Any]]:
        """Messages to a number, made at or after `since`. Those still in Twilio's queue have no date sent."""
        query = {"To": to, "PageSize": "1000"} | ({"DateSent>": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if by_date_sent else {})
        page = await self._get(f"{self._messages}.json", "messages", query)
        while True:
            for message in page["messages"]:
                if created_at(message) >= since and message["to"] == to:
                    yield message
            if not page.get("next_page_uri"):
                return
            page = await self._get(self._root + page["next_page_uri"], "messages")

    async def media(self, sid: str) -> list[dict[str, str]]:
        page = await self._get(f"{self._messages}/{sid}/Media.json", "media_list")
        return [
            {"url": self._root + item["uri"].removesuffix(".json"), "type": item["content_type"]}
            for item in page["media_list"]
        ]

    async def download(self, url: str, most_bytes: int) -> bytes:
        """An attachment. The account's token goes to Twilio's own address and no other."""
        if not url.startswith(f"{self._messages}/"):
            raise OutcomeUnknown("not this account's address")
        try:
            async with self._session.get(url, auth=self._auth, raise_for_status=True) as response:
                if (response.content_length or 0) > most_bytes:
                    raise OutcomeUnknown("too large")
                return await response.read()
        except (aiohttp.ClientError, asyncio.TimeoutError) as error:
            raise OutcomeUnknown(type(error).__name__) from error

    async def _get(self, url: str, key: str, query: dict[str, str] | None = None) -> dict[str, Any]:
        try:
            async with self._session.get(url, params=query, auth=self._auth, raise_for_status=True) as response:
                page = await response.json()
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError) as error:
            raise OutcomeUnknown(type(error).__name__) from error
        if not isinstance(page, dict) or key not in page:
            raise OutcomeUnknown(f"no {key}")
        return page
