"""Twilio's two webhooks: inbound texts and delivery reports."""

from typing import Any
from urllib.parse import parse_qsl

from multidict import MultiDict
from sanic import Blueprint, Request, response
from sanic.exceptions import Forbidden, InvalidUsage
from twilio.request_validator import RequestValidator

from firsttrip.errors import Unavailable
from firsttrip.gateway import metrics
from firsttrip.gateway.context import logger
from firsttrip.text.private_numbers import masked

blueprint = Blueprint("twilio", url_prefix="/webhooks/twilio")

_NO_REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response></Response>'
_MOST_MEDIA = 20


@blueprint.post("/webhook")
async def text(request: Request) -> response.HTTPResponse:
    form = _signed_form(request, "MessageSid", "From")
    media = [
        {"url": form[f"MediaUrl{number}"], "type": form.get(f"MediaContentType{number}", "")}
        for number in range(_MOST_MEDIA)
        if form.get(f"MediaUrl{number}")
    ]
    record = {"sid": form["MessageSid"], "phone": form["From"], "text": masked(form.get("Body", "")), "media": media}
    if request.app.ctx.account.owns(form.get("To"), form.get("MessagingServiceSid")):
        logger.info("Received a text.", extra={"message_id": record["sid"]})
        await _accept(request, record | {"to": form.get("To", ""), "opt_out_type": form.get("OptOutType", "")})
    return response.text(_NO_REPLY, content_type="text/xml")


@blueprint.post("/status")
async def status(request: Request) -> response.HTTPResponse:
    form, row_id = _signed_form(request, "MessageSid", "MessageStatus"), request.args.get("message", "")
    if not row_id.isdecimal() or len(row_id) > 9:
        raise InvalidUsage(
            "The address lacks the message's number. Set no status callback at Twilio: each text brings its own."
        )
    report = {"sid": form["MessageSid"], "status": form["MessageStatus"], "error": form.get("ErrorCode", "")}
    logger.info("Received a delivery report.", extra={"text_id": int(row_id), **report})
    if report["status"] in ("delivered", "undelivered", "failed"):
        metrics.REPORTS.labels(report["status"]).inc()
    await _accept(request, {"row_id": int(row_id), **report})
    return response.empty()


async def _accept(request: Request, record: dict[str, Any]) -> None:
    if not await request.app.ctx.intake.accept(record):
        raise Unavailable(
            "The disk cannot be written. Free some room in FIRSTTRIP_HOME, or let the server write to it."
        )


def _signed_form(request: Request, *required: str) -> MultiDict[str]:
    account, public_url = request.app.ctx.account, request.app.ctx.context.public_url
    # Sanic's own form drops blank fields, which the signature covers.
    form = MultiDict(parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True))
    headers = {name: request.headers.get(f"x-forwarded-{name}", "").split(",")[0].strip() for name in ("proto", "host")}
    origin = public_url or f"{headers['proto'] or 'http'}://{headers['host'] or request.headers.get('host')}"
    url = origin + request.path + (f"?{request.query_string}" if request.query_string else "")
    try:
        signed = account and RequestValidator(account.token).validate(url, form, request.headers["x-twilio-signature"])
    except (KeyError, ValueError):
        signed = False
    if not signed:
        request.app.ctx.watch.note_unsigned()
        raise Forbidden(
            "The request is not signed by Twilio for this address. "
            "If Twilio sent it, run `firsttrip doctor` on the server."
        )
    if missing := [name for name in required if not form.get(name)]:
        raise InvalidUsage(
            f"The request lacks {missing[0]}. Send only Twilio's incoming texts to /webhooks/twilio/webhook, and only "
            "its delivery reports to /webhooks/twilio/status."
        )
    return form
