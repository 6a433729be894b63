"""End a turn that has failed, where Rasa would log the error and go on."""

from typing import Any

import aiohttp
from rasa.utils.endpoints import ClientResponseError, EndpointConfig


class Abandoned(BaseException):
    """Rasa catches every `Exception`. This passes, so nothing is saved and the turn can be run again."""

    def __init__(self, status: int) -> None:
        self.status = status


class StrictEndpoint(EndpointConfig):
    async def request(self, *arguments: Any, **options: Any) -> Any:
        try:
            return await super().request(*arguments, **options)
        except (ClientResponseError, aiohttp.ClientError) as error:
            if getattr(error, "status", None) == 400:  # an action's way to pass its turn on
                raise
            raise Abandoned(500) from error
