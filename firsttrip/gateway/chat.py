"""The routes of the chat page. A driver is whoever the signed token says, and no route takes another's id."""

import asyncio
import json
import uuid
import zlib
from contextlib import suppress

from pydantic import BaseModel, StrictStr
from sanic import Blueprint, Request, response
from sanic.exceptions import InvalidUsage, Unauthorized

from firsttrip.errors import NoSuchThing, TooLarge
from firsttrip.gateway import logs
from firsttrip.gateway.bodies import check, read_body
from firsttrip.gateway.context import logger
from firsttrip.gateway.limits import Limit, address
from firsttrip.store import contacts
from firsttrip.store.drivers import load_driver
from firsttrip.web import chat, photos, uploads, visitors

blueprint = Blueprint("chat", url_prefix="/chat")

_LONGEST_VISIT = 12 * 3600  # seconds that a signed-in visitor stays so
_LONGEST_WAIT = 25  # seconds, under the timeouts of common proxies

# By address the limits are wide, since a mobile network puts many people behind one.
_SESSIONS = Limit(60, 1)
_MESSAGES, _MESSAGES_BY_ADDRESS = Limit(40, 0.5), Limit(300, 3)
_UPLOADS, _UPLOADS_BY_ADDRESS = Limit(10, 0.1), Limit(30, 0.3)
_READS, _READS_BY_ADDRESS = Limit(150, 3), Limit(1000, 20)


class _Session(BaseModel, extra="forbid"):
    link: StrictStr | None = None
    visitor: StrictStr | None = None


@blueprint.post("/session")
async def session(request: Request) -> response.HTTPResponse:
    """A token for a new driver, or for the one whom a link or the company's site names. Nothing is stored yet."""
    _SESSIONS.spend(address(request))
    context, given = request.app.ctx.context, read_body(request, _Session) if request.body else _Session()
    if given.visitor and (known := await context.read(visitors.driver_of, given.visitor)):
        return response.json({"token": context.tokens.sign("visit", known)}, 201)
    driver_id, link = uuid.uuid4().hex, given.link
    if link is not None:
        driver_id = context.tokens.subject("link", link, 60 * context.project.settings.web.link_minutes)
        if not driver_id or not await context.read(lambda c: contacts.find(c, driver_id=driver_id)):
            raise Unauthorized("That link has expired. Text us for a new one.")
    return response.json({"token": context.tokens.sign("chat", driver_id)}, 201)


@blueprint.get("/state")
async def state(request: Request) -> response.HTTPResponse:
    """All that the page shows. Given the `version` that the page has, the answer waits for a change."""
    context, driver_id = request.app.ctx.context, _driver(request, _READS, _READS_BY_ADDRESS)

    async def current() -> dict[str, object]:
        found = await context.read(chat.state, context.project.settings, driver_id)
        return found | {"version": str(zlib.crc32(json.dumps(found).encode()))}

    change, found = context.next_change(driver_id), await current()
    if found["version"] == request.args.get("version"):
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(change.wait(), _LONGEST_WAIT)
        found = await current()
    return response.json(found)


@blueprint.post("/messages")
async def message(request: Request) -> response.HTTPResponse:
    driver_id, sent = _driver(request, _MESSAGES, _MESSAGES_BY_ADDRESS), read_body(request, chat.Sent)
    if not sent.text.strip():
        raise InvalidUsage("text: the message is empty. Write something to send.")
    return await _receive(request, driver_id, sent, [])


@blueprint.post("/photos", stream=True)
async def photo(request: Request) -> response.HTTPResponse:
    """The body is the file. `id`, `seen` and a caption in `text` are in the query."""
    driver_id = _driver(request, _UPLOADS, _UPLOADS_BY_ADDRESS)
    sent, content = check(dict(request.query_args), chat.Sent), bytearray()
    while chunk := await request.stream.read():
        content += chunk
        if len(content) > uploads.MAX_BYTES:
            raise TooLarge(f"That file is over the limit of {uploads.MAX_BYTES // 10**6} MB. Send a smaller one.")
    kept = await request.app.ctx.context.convert(uploads.keep, driver_id, sent.id, bytes(content))
    return await _receive(request, driver_id, sent, [kept])


@blueprint.get("/photos/<number:int>")
async def thumbnail(request: Request, number: int) -> response.HTTPResponse:
    context, driver_id = request.app.ctx.context, _driver(request, _READS, _READS_BY_ADDRESS)
    driver = await context.read(load_driver, driver_id)
    url = driver.photos[number].url if driver and 0 <= number < len(driver.photos) else ""
    with suppress(FileNotFoundError):
        if url.startswith(uploads.SCHEME) and (small := await context.convert(uploads.thumbnail, driver_id, url)):
            return response.raw(small, content_type=uploads.JPEG)
    raise NoSuchThing(
        "There is no picture of that. Ask for a photo that was sent on this page, by its number in /chat/state."
    )


@blueprint.post("/photos/<number:int>")
async def move_photo(request: Request, number: int) -> response.HTTPResponse:
    context, driver_id = request.app.ctx.context, _driver(request, _MESSAGES, _MESSAGES_BY_ADDRESS)
    await context.transact(photos.move, context.project, driver_id, number, read_body(request, photos.Move))
    context.wake(driver_id)
    return response.json({})


def _driver(request: Request, by_driver: Limit, by_address: Limit) -> str:
    token = request.headers.get("authorization", "").removeprefix("Bearer ")
    tokens = request.app.ctx.context.tokens
    if not (driver_id := tokens.subject("chat", token) or tokens.subject("visit", token, _LONGEST_VISIT)):
        raise Unauthorized("Send the token from /chat/session as a bearer token.", scheme="Bearer")
    by_driver.spend(driver_id)  # first, so that one driver's flood does not use up their neighbours' share
    by_address.spend(address(request))
    return driver_id


async def _receive(
    request: Request, driver_id: str, sent: chat.Sent, media: list[dict[str, str]]
) -> response.HTTPResponse:
    context = request.app.ctx.context
    await context.transact(chat.receive, context.project, driver_id, sent, media)
    logger.info("Received a chat message.", extra=logs.about(chat.key_of(driver_id, sent), driver_id))
    context.wake(driver_id)
    return response.json({"id": sent.id}, 202)
