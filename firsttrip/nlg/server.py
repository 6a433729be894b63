"""The NLG server. It holds no state, and whatever goes wrong inside it, the approved text goes out."""

import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sanic import Request, Sanic, response
from sanic.exceptions import SanicException

from firsttrip.nlg.request import BadRequest, WordingRequest, parse
from firsttrip.project.levels import Levels
from firsttrip.project.responses import Responses, may_reword
from firsttrip.social import Reply, ReplyGenerator

MAX_REQUEST_BYTES = 10_000_000  # Rasa's own requests carry every event: about 2 KB a turn
PATIENCE = 1.5  # seconds, inside the client's 2

logger = logging.getLogger(__name__)


class Worder:
    """Decodes off the event loop, one reply at a time, and gives up on those that would wait too long."""

    def __init__(self, generator: ReplyGenerator, most_waiting: int = 32) -> None:
        self._generator, self._most_waiting = generator, most_waiting
        self._thread, self._waiting = ThreadPoolExecutor(1), 0

    async def word(self, request: WordingRequest) -> dict[str, Any]:
        reply = await self._reword(request) or self._generator.approved(request.approved["text"])
        scores = {"politeness": reply.politeness, "positivity": reply.positivity}
        wording = {"source": reply.source, **scores, "target": request.levels.dict()}
        return {**request.approved, "text": reply.text, "approved_text": request.approved["text"], "wording": wording}

    async def _reword(self, request: WordingRequest) -> Reply | None:
        if not may_reword(request.approved) or self._waiting >= self._most_waiting:
            return None
        self._waiting += 1
        levels = request.levels
        arguments = (request.approved["text"], levels.politeness, levels.positivity, request.turn)
        try:
            job = asyncio.get_running_loop().run_in_executor(self._thread, self._generator.reply_in_turn, *arguments)
            return await asyncio.wait_for(job, PATIENCE)
        except asyncio.TimeoutError:
            return None
        except Exception as error:
            logger.error("Sending the approved text, because the generator raised %s.", type(error).__name__)
            return None
        finally:
            self._waiting -= 1


def create_app(responses: Responses, levels: Levels, generator: ReplyGenerator) -> Sanic:
    app = Sanic("firsttrip_nlg", dumps=json.dumps)
    app.config.REQUEST_MAX_SIZE = MAX_REQUEST_BYTES
    worder = Worder(generator)

    @app.get("/health")
    async def health(_: Request) -> response.HTTPResponse:
        return response.json({"status": "ok"})

    @app.post("/nlg")
    async def nlg(request: Request) -> response.HTTPResponse:
        return response.json(await worder.word(parse(request.body, responses, levels)))

    @app.exception(BadRequest, SanicException)
    def refuse(_: Request, error: Exception) -> response.HTTPResponse:
        status = error.status if isinstance(error, BadRequest) else getattr(error, "status_code", 500)
        cause = f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes." if status == 413 else str(error)
        return response.json({"error": cause}, status)

    return app
