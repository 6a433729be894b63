"""The gateway: its routes, its health, and the loops that run behind them."""

import asyncio
import json
from dataclasses import asdict
from functools import partial

from sanic import Request, Sanic, response
from sanic.exceptions import SanicException

from firsttrip.desk.company import Conflict
from firsttrip.errors import InputError, TooMany
from firsttrip.gateway import DRAIN_SECONDS, api, chat, login, site, staff, webhooks
from firsttrip.gateway.backends import Addresses, Backends
from firsttrip.gateway.context import Context
from firsttrip.gateway.intake import Intake
from firsttrip.gateway.sending import Sender
from firsttrip.gateway.turns import Turns
from firsttrip.project.project import Project
from firsttrip.sms import nudges
from firsttrip.sms.twilio import Account, Twilio
from firsttrip.store import DATABASE_DOWN, IntegrityError
from firsttrip.store.database import Store, is_up

MAX_REQUEST_BYTES = 100_000


def create_app(project: Project, store: Store, addresses: Addresses) -> Sanic:
    app = Sanic("firsttrip_gateway", dumps=partial(json.dumps, default=asdict))
    app.config.update(REQUEST_MAX_SIZE=MAX_REQUEST_BYTES, GRACEFUL_SHUTDOWN_TIMEOUT=2)
    app.config.update(PROXIES_COUNT=project.settings.web.proxies or None, RESPONSE_TIMEOUT=300)  # for slow uploads
    app.blueprint([part.blueprint for part in (webhooks, api, chat, login, staff, site)])
    app.register_middleware(site.add_headers, "response")
    app.ctx.account = Account.from_environment()
    context = app.ctx.context = Context(project, store)

    @app.before_server_start
    async def start(*_: object) -> None:
        backends = app.ctx.backends = Backends(addresses)
        if app.ctx.account:
            _start_sms(app, context)
        turns = Turns(context, backends, lambda: not app.ctx.account or app.ctx.intake.caught_up)
        context.repeat(backends.check_health, 1)
        context.repeat(turns.start_turns, 0.5, on_wake=True)

    @app.after_server_stop
    async def drain(*_: object) -> None:
        await context.drain(DRAIN_SECONDS)
        await app.ctx.backends.close()
        if app.ctx.account:
            await app.ctx.twilio.close()

    @app.get("/health")
    async def health(_: Request) -> response.HTTPResponse:
        try:
            database = await asyncio.wait_for(context.transact(is_up), 3)
        except (*DATABASE_DOWN, asyncio.TimeoutError):
            database = False
        parts = {
            "database": database,
            "rasa": bool(app.ctx.backends.healthy_rasas),
            "actions": app.ctx.backends.actions_healthy,
        }
        states = {name: "up" if works else "down" for name, works in parts.items()}
        return response.json(states | {"sms": "on" if app.ctx.account else "off"}, 200 if all(parts.values()) else 503)

    @app.exception(SanicException, InputError, IntegrityError, *DATABASE_DOWN)
    def refuse(_: Request, error: Exception) -> response.HTTPResponse:
        if isinstance(error, TooMany):
            return response.json({"error": str(error)}, 429, {"Retry-After": "3"})
        if isinstance(error, InputError):
            return response.json({"error": str(error)}, 409 if isinstance(error, Conflict) else 400)
        if isinstance(error, SanicException):
            return response.json({"error": str(error)}, getattr(error, "status_code", 500))
        return response.json({"error": "The database is down or busy. Repeat the call."}, 503, {"Retry-After": "2"})

    return app


def _start_sms(app: Sanic, context: Context) -> None:
    twilio = app.ctx.twilio = Twilio(app.ctx.account)
    intake = app.ctx.intake = Intake(context, twilio)
    sender = Sender(context, twilio, intake)

    async def queue_nudges() -> None:
        await context.transact(nudges.queue_due, context.project)

    context.repeat(intake.empty_spool, 1, on_wake=True)
    context.repeat(intake.catch_up, context.project.settings.sms.catch_up_seconds)
    context.repeat(sender.start_sends, 0.5, on_wake=True)
    context.repeat(sender.settle, 1)
    context.repeat(queue_nudges, 2)
