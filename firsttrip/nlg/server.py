"""The NLG server. It holds nothing but a cache."""

import json

from sanic import Request, Sanic, response
from sanic.exceptions import SanicException

from firsttrip.nlg.request import BadRequest, parse
from firsttrip.nlg.worder import Worder
from firsttrip.project.levels import Levels
from firsttrip.project.responses import Responses
from firsttrip.remedies import advised

MAX_REQUEST_BYTES = 10_000_000  # Rasa's own requests carry every event: about 2 KB a turn


def create_app(responses: Responses, levels: Levels, worder: Worder) -> Sanic:
    app = Sanic("firsttrip_nlg", dumps=json.dumps)
    app.config.REQUEST_MAX_SIZE = MAX_REQUEST_BYTES

    @app.get("/health")
    async def health(_: Request) -> response.HTTPResponse:
        return response.json({"status": "ok"})

    @app.post("/nlg")
    async def nlg(request: Request) -> response.HTTPResponse:
        return response.json(await worder.word(parse(request.body, responses, levels)))

    @app.exception(BadRequest, SanicException)
    def refuse(_: Request, error: Exception) -> response.HTTPResponse:
        status = error.status if isinstance(error, BadRequest) else getattr(error, "status_code", 500)
        cause = str(error)
        if status == 413:
            cause = f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes. Send fewer of the tracker's events."
        elif status in (404, 405) and not isinstance(error, BadRequest):
            cause = advised(cause, "Use POST /nlg or GET /health.")
        return response.json({"error": cause}, status)

    return app
