"""Twilio's REST API. The SDK's client is not used, since it hides whether a failed send left this machine."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp

from firsttrip.sms import failures
from firsttrip.sms.account import Account

CLOCK_SLACK = timedelta(minutes=2)  # between its clock and ours

_TIMEOUT = aiohttp.ClientTimeout(total=15)


class NotSent(Exception):
    """Twilio did not take the text, and it is safe to try again."""


class Refused(Exception):
    """Twilio did not take the text, for a reason in `failures`. The argument is its code."""


class OutcomeUnknown(Exception):
    """Twilio may have taken the text, or could not be asked."""


class Denied(OutcomeUnknown):
    """Twilio refused the credentials."""


class Unreachable(OutcomeUnknown):
    """No connection could be made."""


class NotFound(OutcomeUnknown):
    """Twilio has no such thing."""


def created_at(message: dict[str, Any]) -> datetime:
    time = parsedate_to_datetime(message["date_created"])  # without a zone for -0000, which is UTC too
    return time.astimezone(timezone.utc).replace(tzinfo=None) if time.tzinfo else time


class Twilio:
    def __init__(self, account: Account) -> None:
        self.account, self._root = account, account.url()
        self.account_url = f"{self._root}/2010-04-01/Accounts/{account.sid}"
        self._messages = f"{self.account_url}/Messages"
        # A kept connection that the other end has closed would turn a safe failure into an unknown one.
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True), timeout=_TIMEOUT)
        # Given with each request: a session's own would follow an attachment's redirect to another host.
        self._auth = aiohttp.BasicAuth(*account.login)

    async def close(self) -> None:
        await self._session.close()

    async def send(self, phone: str, body: str, callback: str | None) -> str:
        """The new message's SID."""
        service = self.account.service
        sender = {"MessagingServiceSid": service} if service else {"From": self.account.numbers[0]}
        form = {"To": phone, **sender, "Body": body} | ({"StatusCallback": callback} if callback else {})
        try:
            async with self._session.post(f"{self._messages}.json", data=form, auth=self._auth) as response:
                if response.status == 429:
                    raise NotSent("HTTP 429")
                if response.status == 401:
                    raise Refused(failures.WRONG_CREDENTIALS)
                if response.status >= 500:
                    raise OutcomeUnknown(f"HTTP {response.status}")
                answer = await response.json(content_type=None)
                if response.status >= 400:
                    raise Refused(str(answer.get("code") or response.status))
                return str(answer["sid"])
        except aiohttp.ClientConnectorError as error:
            raise Refused(failures.NO_CONNECTION) from error
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError, KeyError, AttributeError) as error:
            raise OutcomeUnknown(type(error).__name__) from error

    async def messages(self, to: str | None, since: datetime, by_date_sent: bool) -> AsyncIterator[dict[str, Any]]:
        """Messages to a number or to any, made at or after `since`. Those still in Twilio's queue have no date sent."""
        query = {"PageSize": "1000"} | ({"To": to} if to else {})
        query |= {"DateSent>": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if by_date_sent else {}
        page = await self.get(f"{self._messages}.json", "messages", query)
        while True:
            for message in page["messages"]:
                if created_at(message) >= since and to in (None, message["to"]):
                    yield message
            if not page.get("next_page_uri"):
                return
            page = await self.get(self._root + page["next_page_uri"], "messages")

    async def media(self, sid: str) -> list[dict[str, str]]:
        page = await self.get(f"{self._messages}/{sid}/Media.json", "media_list")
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

    async def get(self, url: str, key: str, query: dict[str, str] | None = None) -> dict[str, Any]:
        try:
            async with self._session.get(url, params=query, auth=self._auth, raise_for_status=True) as response:
                page = await response.json()
        except aiohttp.ClientConnectorError as error:
            raise Unreachable("no connection") from error
        except aiohttp.ClientResponseError as error:
            kind = {401: Denied, 403: Denied, 404: NotFound}.get(error.status, OutcomeUnknown)
            raise kind(f"HTTP {error.status}") from error
        except (aiohttp.ClientError, asyncio.TimeoutError, ValueError) as error:
            raise OutcomeUnknown(type(error).__name__) from error
        if not isinstance(page, dict) or key not in page:
            raise OutcomeUnknown(f"no {key}")
        return page
