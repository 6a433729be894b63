"""The two pages and their files, and the headers that keep them to themselves."""

from pathlib import Path

from sanic import Blueprint, Request, response

from firsttrip.errors import NoSuchThing
from firsttrip.gateway.login import ways_in
from firsttrip.web import branding

blueprint = Blueprint("site")

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in Path(__file__).with_name("pages").iterdir() if path.suffix in _TYPES}
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; object-src 'none'; "
    "frame-ancestors {}"
)


@blueprint.get("/")
async def chat_page(request: Request) -> response.HTTPResponse:
    origins = " ".join(["'self'", *request.app.ctx.context.project.settings.web.embed_origins])
    return _file("chat.html", {"Content-Security-Policy": _POLICY.format(origins)})


@blueprint.get("/staff")
async def desk_page(request: Request) -> response.HTTPResponse:
    await ways_in(request)
    return _file("desk.html")


@blueprint.get("/brand.css")
async def colours(request: Request) -> response.HTTPResponse:
    return response.text(
        branding.stylesheet(request.app.ctx.context.project.settings.web.colour), content_type="text/css"
    )


@blueprint.get("/logo")
async def logo(request: Request) -> response.HTTPResponse:
    project = request.app.ctx.context.project
    if not project.settings.web.logo:
        raise NoSuchThing("There is no logo. Name one under web.logo in settings.yml, and restart.")
    return await response.file(project.folder / project.settings.web.logo)


@blueprint.get("/static/<name>")
async def static(_: Request, name: str) -> response.HTTPResponse:
    if name not in _FILES or name.endswith(".html"):
        raise NoSuchThing("There is no such file. Open the chat at /, or the desk at /staff.")
    return _file(name)


async def add_headers(_: Request, answer: response.HTTPResponse) -> None:
    answer.headers.setdefault("Content-Security-Policy", _POLICY.format("'none'"))
    answer.headers.update(
        {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}
    )


def _file(name: str, headers: dict[str, str] | None = None) -> response.HTTPResponse:
    path = _FILES[name]
    return response.raw(path.read_bytes(), headers=headers, content_type=f"{_TYPES[path.suffix]}; charset=utf-8")
