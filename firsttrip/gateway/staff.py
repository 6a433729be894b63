"""The desk's routes about all drivers, behind its login."""

import asyncio
import io
import tempfile
from typing import IO

from sanic import Blueprint, Request, response
from sanic.exceptions import InvalidUsage

from firsttrip.desk import learning, lists, trail
from firsttrip.errors import InputError, NoSuchThing
from firsttrip.files.table_writer import write_csv
from firsttrip.gateway.login import require_admin, require_login
from firsttrip.project.settings import Settings
from firsttrip.sms import pausing
from firsttrip.store import Connection, audit, funnel, queue, staff, whole_records

blueprint = Blueprint("staff", url_prefix="/staff/api")
blueprint.middleware("request")(require_login)

_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"


@blueprint.get("/desk")
async def desk(request: Request) -> response.HTTPResponse:
    """Who is logged in, what they can filter by, and what is wrong with the service."""
    app, settings = request.app.ctx, request.app.ctx.context.project.settings
    colleagues = await app.context.read(lambda connection: staff.find(connection, disabled=False))
    return response.json(
        {
            "member": request.ctx.member,
            "colleagues": [account.name for account in colleagues],
            "cities": {key: city.name for key, city in settings.cities.items() if settings.has_cities},
            "kinds": queue.KINDS,
            "sending": await app.context.read(pausing.fault) if app.account else None,
            "disk": app.watch.disk_problem,
        }
    )


@blueprint.get("/queue")
async def waiting(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    filters = queue.Filters(*(request.args.get(name, "").replace("\0", "") for name in ("kind", "city", "assignee")))
    if filters.kind not in ("", *queue.KINDS):
        raise InvalidUsage(f"The queue has no such kind. Choose among {', '.join(queue.KINDS)}.")
    return response.json(await context.read(lists.waiting, context.project.settings, filters, _page(request)))


@blueprint.get("/search")
async def search(request: Request) -> response.HTTPResponse:
    context, typed = request.app.ctx.context, request.args.get("for", "")
    return response.json(await context.read(lists.matching, context.project.settings, typed, _page(request)))


@blueprint.get("/funnel")
async def stages(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.read(funnel.funnel, context.project.settings))


@blueprint.get("/unanswered")
async def unanswered(request: Request) -> response.HTTPResponse:
    questions = await request.app.ctx.context.read(learning.unanswered_questions)
    return response.json(await asyncio.to_thread(learning.grouped, questions))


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


@blueprint.get("/export/<name>")
async def export(request: Request, name: str) -> None:
    require_admin(request)
    if name not in ("audit.csv", "conversations.csv"):
        raise NoSuchThing("There is no such export. Ask for audit.csv or conversations.csv.")
    context = request.app.ctx.context
    await context.transact(audit.add, request.ctx.member.name, trail.EXPORTED, None, name)
    # Through a file without a name, so that a slow download holds no transaction open.
    with tempfile.TemporaryFile() as file:
        await context.read(_write_export, name, context.project.settings, file)
        file.seek(0)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        answer = await request.respond(headers=headers, content_type="text/csv; charset=utf-8")
        while chunk := file.read(2**16):
            await answer.send(chunk)
        await answer.eof()


def _write_export(connection: Connection, name: str, settings: Settings, file: IO[bytes]) -> None:
    output = io.TextIOWrapper(file, "utf-8", newline="")
    if name == "audit.csv":
        write_csv(output, audit.COLUMNS, audit.rows(connection))
    else:
        columns = whole_records.log_columns(settings.value_steps)
        write_csv(output, columns, whole_records.conversation_log(connection, settings))
    output.detach()


def _page(request: Request) -> int:
    if not (number := request.args.get("page", "0")).isdecimal() or len(number) > 6:
        raise InvalidUsage("There is no such page. Give a page number from 0 to 999999.")
    return int(number)
