"""The private servers behind the gateway: Rasa's replicas, the action server and the NLG server."""

import asyncio
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import aiohttp

from firsttrip.nlg import client
from firsttrip.sms.joining import Said


@dataclass(frozen=True)
class Addresses:
    actions: str
    nlg: str
    rasas: Sequence[str]


@dataclass(frozen=True)
class RasaTurn:
    """`onboarding_only` keeps the turn from the project's own rules and forms."""

    sender: str
    text: str
    channel: str
    metadata: dict[str, Any]
    onboarding_only: bool


class NotReady(Exception):
    """Rasa cannot reach a store of its own, which is no fault of the turn."""


class Backends:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=45))
        self.healthy_rasas: list[str] = []
        self.actions_healthy = False

    async def close(self) -> None:
        await self._session.close()

    async def check_health(self) -> None:
        urls = self._addresses.rasas
        self.actions_healthy, *rasas = await asyncio.gather(
            *map(self._is_up, [f"{self._addresses.actions}/health", *urls])
        )
        self.healthy_rasas = [url for url, up in zip(urls, rasas, strict=True) if up]

    async def take_turn(self, turn: RasaTurn) -> list[Said]:
        urls = self.healthy_rasas or self._addresses.rasas
        url = urls[zlib.crc32(turn.sender.encode()) % len(urls)]
        async with self._session.post(f"{url}/webhooks/gateway/turn", json=vars(turn)) as response:
            if response.status == 503:
                raise NotReady
            response.raise_for_status()
            return [Said(**text) for text in await response.json()]

    async def word(self, request: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        return await client.word(f"{self._addresses.nlg}/nlg", request)

    async def _is_up(self, url: str) -> bool:
        try:
            async with self._session.get(url, timeout=aiohttp.ClientTimeout(total=10)) as response:
                return response.status == 200
        except (aiohttp.ClientError, asyncio.TimeoutError):
            return False
