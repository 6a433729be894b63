"""The desk's routes about one driver, behind its login."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from sanic import Blueprint, Request, response

from firsttrip.desk import actions, corrections, decisions, previews, suggestions, trail, view
from firsttrip.desk.records import find_contact
from firsttrip.errors import NoSuchThing
from firsttrip.gateway import documents
from firsttrip.gateway.api import erase_driver
from firsttrip.gateway.bodies import read_body
from firsttrip.gateway.login import require_admin, require_login
from firsttrip.nlg.client import NotWorded
from firsttrip.store import Connection, audit

blueprint = Blueprint("staff_driver", url_prefix="/staff/api")
blueprint.middleware("request")(require_login)


@dataclass(frozen=True)
class _Action:
    """One that is `guarded` is refused when a colleague has changed something that the page had not shown."""

    work: Callable[..., trail.Done | None]
    body: type[BaseModel] | None = None
    guarded: bool = True
    preview: Callable[..., previews.Preview] | None = None


ACTIONS = {
    "take-over": _Action(actions.take_over),
    "hand-back": _Action(actions.hand_back),
    "handled": _Action(actions.mark_handled),
    "read": _Action(actions.mark_read, actions.Read, guarded=False),
    "assignee": _Action(actions.assign, actions.Assignment),
    "notes": _Action(actions.leave_note, actions.Note, guarded=False),
    "messages": _Action(actions.send, actions.StaffMessage),
    "resend": _Action(actions.resend, actions.Resend),
    "decisions": _Action(decisions.decide, decisions.Decision, preview=previews.of_decision),
    "undo": _Action(decisions.undo, decisions.Undoing, preview=previews.of_undoing),
    "values": _Action(corrections.mend, corrections.NewValue, preview=previews.of_correction),
    "corrections": _Action(corrections.correct, corrections.Correction, preview=previews.of_correction),
}


@blueprint.get("/drivers/<driver_id>")
async def driver(request: Request, driver_id: str) -> response.HTTPResponse:
    return response.json(await _read(request, driver_id, view.describe))


@blueprint.post("/drivers/<driver_id>/<name>")
async def act(request: Request, driver_id: str, name: str) -> response.HTTPResponse:
    """The query may hold `preview`, and the `version` that the page showed."""
    if name in ("suggestion", "erase"):
        return response.json(await (_suggest if name == "suggestion" else _erase)(request, driver_id))
    if not (action := ACTIONS.get(name)):
        raise NoSuchThing("There is no such action. Reload the page, and use its buttons.")
    context, who, version = request.app.ctx.context, request.ctx.member.name, request.args.get("version", "")
    arguments = [read_body(request, action.body)] if action.body else []
    if name in ("decisions", "undo") and decisions.is_for_admins(context.project.settings, arguments[0]):  # type: ignore[arg-type]
        require_admin(request)
    if action.preview and request.args.get("preview"):
        return response.json(await _read(request, driver_id, action.preview, *arguments))

    def run(connection: Connection) -> dict[str, Any]:
        find_contact(connection, driver_id)
        if not (done := action.work(connection, context.project, driver_id, *arguments)):
            return {"result": ""}  # a repeat of what has been done
        if action.guarded and version.isdecimal():
            trail.require_unchanged(connection, driver_id, who, int(version[:12]))  # or all of it is rolled back
        audit.add(connection, who, done.action, driver_id, done.detail)
        return {"result": done.result, "version": trail.version(connection, driver_id) if action.guarded else 0}

    result = await context.transact(run)
    context.wake(driver_id)
    return response.json(result)


@blueprint.get("/photos/<driver_id>/<number:int>")
async def photo(request: Request, driver_id: str, number: int) -> response.HTTPResponse:
    return await documents.show(request, driver_id, number, request.ctx.member.name)


async def _read(request: Request, driver_id: str, work: Callable[..., Any], *arguments: object) -> Any:
    context = request.app.ctx.context

    def run(connection: Connection) -> Any:
        find_contact(connection, driver_id)
        return work(connection, context.project, driver_id, *arguments)

    return await context.read(run)


async def _suggest(request: Request, driver_id: str) -> dict[str, Any]:
    body = await _read(request, driver_id, suggestions.request_for, read_body(request, actions.Note).text)
    try:
        text, wording = await request.app.ctx.backends.word(body)
    except NotWorded:
        text = body["approved"]["text"]
        wording = {"source": "approved", **vars(request.app.ctx.context.scorer.score(text))}
    return {"text": text, **wording}


async def _erase(request: Request, driver_id: str) -> dict[str, Any]:
    require_admin(request)
    await erase_driver(request, driver_id, request.ctx.member.name)
    return {"result": "The driver is erased."}
