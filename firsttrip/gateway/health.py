"""Whether the parts work. The status is 200 while drivers can be answered, on the web at least."""

import asyncio
import time
from typing import Any

from sanic import Blueprint, Request, response

from firsttrip import paths
from firsttrip.files.disk import write_problem
from firsttrip.gateway.context import logger
from firsttrip.sms import pausing
from firsttrip.store import DATABASE_DOWN

blueprint = Blueprint("health")

_SECONDS_BETWEEN_LINES = 60


class Watch:
    """The faults that show only to the gateway itself."""

    def __init__(self) -> None:
        self.disk_problem: str | None = None
        self._logged_at = -float(_SECONDS_BETWEEN_LINES)

    async def check_disk(self) -> None:
        problem = await asyncio.to_thread(write_problem, paths.home())
        if problem and not self.disk_problem:
            logger.error(
                "Cannot write in %s: %s. Free some room there, or let this user write to it.", paths.home(), problem
            )
        self.disk_problem = problem

    def note_unsigned(self) -> None:
        """Seldom, since anyone can cause it."""
        if time.monotonic() - self._logged_at >= _SECONDS_BETWEEN_LINES:
            self._logged_at = time.monotonic()
            logger.error(
                "Refused a webhook for its signature. If Twilio sent it, TWILIO_AUTH_TOKEN or FIRSTTRIP_PUBLIC_URL is "
                "wrong. Run `firsttrip doctor`."
            )


@blueprint.get("/live")
async def live(_: Request) -> response.HTTPResponse:
    """That this answers is all it says. A restart would mend nothing else, and texts are taken meanwhile."""
    return response.json({"gateway": "up"})


def working_parts(app: Any) -> dict[str, bool]:
    backends = app.backends
    return {
        "rasa": bool(backends.healthy_rasas),
        "actions": backends.actions_healthy,
        "disk": not app.watch.disk_problem,
    }


@blueprint.get("/ready", name="ready")
@blueprint.get("/health")
async def health(request: Request) -> response.HTTPResponse:
    app = request.app.ctx
    try:
        fault, database = await asyncio.wait_for(app.context.read(pausing.fault), 3), True
    except (*DATABASE_DOWN, asyncio.TimeoutError):
        fault, database = None, False
    parts = {"database": database, **working_parts(app)}
    body: dict[str, Any] = {name: "up" if works else "down" for name, works in parts.items()}
    body["sms"] = "on" if app.account else "off"
    if app.account and fault:
        body["sending_paused"] = fault
    if app.watch.disk_problem:
        body["disk_problem"] = app.watch.disk_problem
    return response.json(body, 200 if all(parts.values()) else 503)
