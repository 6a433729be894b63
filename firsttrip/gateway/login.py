"""Who may use the staff desk."""

from urllib.parse import urlsplit

from pydantic import BaseModel, Field, StrictStr
from sanic import Blueprint, Request, response
from sanic.exceptions import Forbidden, Unauthorized

from firsttrip.desk import accounts
from firsttrip.errors import NoSuchThing
from firsttrip.gateway.bodies import read_body
from firsttrip.gateway.limits import Limit, address
from firsttrip.store import staff

blueprint = Blueprint("login", url_prefix="/staff")

_COOKIE = "firsttrip_staff"
_WRONG_BY_ADDRESS, _WRONG_BY_NAME = Limit(10, 0.1), Limit(10, 1 / 30)


class _Login(BaseModel):
    name: StrictStr = Field(default="", max_length=100)
    password: StrictStr = Field(default="", max_length=1000)
    token: StrictStr | None = None


async def ways_in(request: Request) -> dict[str, bool]:
    ways = {"accounts": bool(await request.app.ctx.context.read(staff.find)), "token": bool(accounts.shared_token())}
    if not any(ways.values()):
        raise NoSuchThing("The staff desk is off. Turn it on with `firsttrip staff add`.")
    return ways


async def require_login(request: Request) -> None:
    member = await request.app.ctx.context.read(accounts.member_in_session, request.cookies.get(_COOKIE, ""))
    if not member:
        await ways_in(request)
        raise Unauthorized("Log in first.")
    if request.method != "GET":
        _require_own_origin(request)
    request.ctx.member = member


def require_admin(request: Request) -> None:
    if request.ctx.member.role != accounts.ADMIN:
        raise Forbidden(
            "Only an admin may do that. Ask one to do it, or to give you the role with `firsttrip staff role`."
        )


@blueprint.get("/login")
async def ways(request: Request) -> response.HTTPResponse:
    return response.json(await ways_in(request))


@blueprint.post("/login")
async def login(request: Request) -> response.HTTPResponse:
    await ways_in(request)
    _require_own_origin(request)
    context, given = request.app.ctx.context, read_body(request, _Login)
    name = given.name.replace("\0", "").strip().lower() if given.token is None else accounts.SHARED
    # Counted before the slow check, so that tries at once cannot slip past. The token has no name to lock out.
    limits = [(_WRONG_BY_ADDRESS, address(request)), *([(_WRONG_BY_NAME, name)] if given.token is None else [])]
    for limit, client in limits:
        limit.spend(client)
    if given.token is None:
        account = next(iter(await context.read(lambda connection: staff.find(connection, name=name))), None)
        if not await context.convert(accounts.is_password_of, account, given.password):
            raise Unauthorized(
                "That name and password do not match. "
                "Type them again, or have a new password set with `firsttrip staff password`."
            )
    elif not accounts.is_shared_token(given.token):
        raise Unauthorized(
            "That is not the staff token. Give the value of FIRSTTRIP_STAFF_TOKEN that the server runs with."
        )
    for limit, client in limits:
        limit.refund(client)
    return _with_cookie(request, await context.transact(accounts.start_session, name), accounts.SESSION.seconds)


@blueprint.post("/logout")
async def logout(request: Request) -> response.HTTPResponse:
    _require_own_origin(request)
    await request.app.ctx.context.transact(accounts.end_session, request.cookies.get(_COOKIE, ""))
    return _with_cookie(request, "", 0)


def _require_own_origin(request: Request) -> None:
    own = (request.headers.get("host"), urlsplit(request.app.ctx.context.public_url).netloc)
    if (request.headers.get("origin", "").partition("://")[2] or "no origin") not in own:
        raise Forbidden(
            "Only the desk's own page may do that. Open /staff, and do it there. "
            "Behind a proxy, set FIRSTTRIP_PUBLIC_URL to the address in the browser."
        )


def _with_cookie(request: Request, value: str, seconds: int) -> response.HTTPResponse:
    secure = "; Secure" if request.headers["origin"].startswith("https:") else ""
    cookie = f"{_COOKIE}={value}; Max-Age={seconds}; Path=/staff; HttpOnly; SameSite=Strict{secure}"
    return response.json({}, headers={"Set-Cookie": cookie})
