"""Who may use the staff desk."""

import hmac
import os
from urllib.parse import urlsplit

from pydantic import BaseModel, StrictStr
from sanic import Blueprint, Request, response
from sanic.exceptions import Forbidden, NotFound, Unauthorized

from firsttrip.gateway.bodies import read_body
from firsttrip.gateway.limits import Limit, address

blueprint = Blueprint("login", url_prefix="/staff")

_COOKIE = "firsttrip_staff"
_LOGIN_SECONDS = 12 * 3600
_WRONG_TOKENS = Limit(10, 0.1)


class _Login(BaseModel):
    token: StrictStr


def staff_token() -> str:
    if not (token := os.environ.get("FIRSTTRIP_STAFF_TOKEN")):
        raise NotFound("The staff desk is off. Set FIRSTTRIP_STAFF_TOKEN to turn it on.")
    return token


async def require_login(request: Request) -> None:
    """The staff token is part of the cookie's purpose, so changing it logs everyone out."""
    purpose = f"staff {staff_token()}"
    if not request.app.ctx.context.tokens.subject(purpose, request.cookies.get(_COOKIE, ""), _LOGIN_SECONDS):
        raise Unauthorized("Log in first.")
    if request.method != "GET":
        _require_own_origin(request)


@blueprint.post("/login")
async def login(request: Request) -> response.HTTPResponse:
    token = staff_token()
    _require_own_origin(request)
    _WRONG_TOKENS.spend(address(request), 0)
    if not hmac.compare_digest(read_body(request, _Login).token.encode(), token.encode()):
        _WRONG_TOKENS.spend(address(request))
        raise Unauthorized("That is not the staff token.")
    return _with_cookie(request, request.app.ctx.context.tokens.sign(f"staff {token}", "staff"), _LOGIN_SECONDS)


@blueprint.post("/logout")
async def logout(request: Request) -> response.HTTPResponse:
    _require_own_origin(request)
    return _with_cookie(request, "", 0)


def _require_own_origin(request: Request) -> None:
    own = (request.headers.get("host"), urlsplit(request.app.ctx.context.public_url).netloc)
    if (request.headers.get("origin", "").partition("://")[2] or "no origin") not in own:
        raise Forbidden("Only the desk's own page may do that.")


def _with_cookie(request: Request, value: str, seconds: int) -> response.HTTPResponse:
    secure = "; Secure" if request.headers["origin"].startswith("https:") else ""
    cookie = f"{_COOKIE}={value}; Max-Age={seconds}; Path=/staff; HttpOnly; SameSite=Strict{secure}"
    return response.json({}, headers={"Set-Cookie": cookie})
