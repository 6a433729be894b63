"""The routes of the staff desk, all behind its login."""

import asyncio
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel
from sanic import Blueprint, Request, response
from sanic.exceptions import NotFound, SanicException

from firsttrip.desk import actions, corrections, suggestions, view
from firsttrip.errors import InputError
from firsttrip.gateway.api import find_contact
from firsttrip.gateway.bodies import read_body
from firsttrip.gateway.login import require_login
from firsttrip.nlg.client import NotWorded
from firsttrip.sms import pausing
from firsttrip.sms.twilio import OutcomeUnknown
from firsttrip.store import Connection, queue
from firsttrip.store.drivers import load_driver
from firsttrip.web import uploads

blueprint = Blueprint("staff", url_prefix="/staff/api")
blueprint.middleware("request")(require_login)

_ACTIONS: dict[str, tuple[Callable[..., str | None], type[BaseModel] | None]] = {
    "take-over": (actions.take_over, None),
    "hand-back": (actions.hand_back, None),
    "handled": (actions.mark_handled, None),
    "messages": (actions.send, actions.StaffMessage),
    "resend": (actions.resend, actions.Resend),
    "decisions": (actions.decide, actions.Decision),
    "corrections": (corrections.correct, corrections.Correction),
}
_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"


@blueprint.get("/queue")
async def waiting(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.read(queue.problems, context.project.settings))


@blueprint.get("/faults")
async def faults(request: Request) -> response.HTTPResponse:
    app = request.app.ctx
    return response.json(
        {"sending": app.account and await app.context.read(pausing.fault), "disk": app.watch.disk_problem}
    )


@blueprint.get("/search")
async def search(request: Request) -> response.HTTPResponse:
    return response.json(await request.app.ctx.context.read(queue.search, request.args.get("for", "")))


@blueprint.get("/funnel")
async def funnel(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.read(queue.funnel, context.project.settings))


@blueprint.get("/report")
async def report(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context

    def render() -> str:
        from firsttrip.experiments import analysis, page, subjects  # matplotlib loads only if staff look

        try:
            return page.render(analysis.analyse(subjects.load(context.store, context.project.settings)))
        except InputError as error:
            return page.notice(str(error))

    return response.html(await asyncio.to_thread(render), headers={"Content-Security-Policy": _REPORT_POLICY})


@blueprint.get("/drivers/<driver_id>")
async def driver(request: Request, driver_id: str) -> response.HTTPResponse:
    return response.json(await _on_driver(request, driver_id, view.describe))


@blueprint.post("/drivers/<driver_id>/<action>")
async def act(request: Request, driver_id: str, action: str) -> response.HTTPResponse:
    if action == "suggestion":
        return response.json(await _suggest(request, driver_id, read_body(request, actions.Note).text))
    if action not in _ACTIONS:
        raise NotFound("There is no such action.")
    work, model = _ACTIONS[action]
    result = await _on_driver(request, driver_id, work, *([read_body(request, model)] if model else []), writes=True)
    request.app.ctx.context.wake(driver_id)
    return response.json({"result": result})


@blueprint.get("/photos/<driver_id>/<number:int>")
async def photo(request: Request, driver_id: str, number: int) -> response.HTTPResponse:
    context = request.app.ctx.context
    found = await _on_driver(request, driver_id, lambda connection, *_: load_driver(connection, driver_id))
    if not 0 <= number < len(found.photos):
        raise NotFound("There is no such photo.")
    try:
        if (url := found.photos[number].url).startswith(uploads.SCHEME):
            content, kind = await asyncio.to_thread(uploads.read, driver_id, url)
        elif request.app.ctx.account:
            sent = await request.app.ctx.twilio.download(url, uploads.MAX_BYTES)
            content, kind = await context.convert(uploads.viewable, sent)
        else:
            raise OutcomeUnknown("SMS is off")
    except (OutcomeUnknown, FileNotFoundError) as error:
        raise SanicException("The photo could not be fetched.", 502, quiet=True) from error
    headers = {"Content-Disposition": 'attachment; filename="document.pdf"'} if kind == uploads.PDF else None
    return response.raw(content, headers=headers, content_type=kind)


async def _on_driver(
    request: Request, driver_id: str, work: Callable[..., Any], *arguments: object, writes: bool = False
) -> Any:
    context = request.app.ctx.context

    def run(connection: Connection) -> Any:
        find_contact(connection, driver_id)
        return work(connection, context.project, driver_id, *arguments)

    return await (context.transact if writes else context.read)(run)


async def _suggest(request: Request, driver_id: str, note: str) -> dict[str, Any]:
    body = await _on_driver(request, driver_id, suggestions.request_for, note)
    try:
        text, wording = await request.app.ctx.backends.word(body)
    except NotWorded:
        text = body["approved"]["text"]
        wording = {"source": "approved", **vars(request.app.ctx.context.scorer.score(text))}
    return {"text": text, **wording}
