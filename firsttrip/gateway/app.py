"""The gateway: its routes, its health, and the loops that run behind them."""

import asyncio
import json
from collections.abc import Sequence

from sanic import Request, Sanic, response
from sanic.exceptions import SanicException
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from firsttrip.errors import InputError
from firsttrip.gateway import api, webhooks
from firsttrip.gateway.context import DATABASE_DOWN, Context
from firsttrip.gateway.intake import Intake
from firsttrip.gateway.sending import Sender
from firsttrip.gateway.turns import Turns
from firsttrip.messaging import nudges
from firsttrip.messaging.company import Conflict
from firsttrip.messaging.twilio import Account, Twilio
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.store import Store

MAX_REQUEST_BYTES = 100_000
DRAIN_SECONDS = 20


def create_app(project: Project, store: Store, rasa_urls: Sequence[str], actions_url: str) -> Sanic:
    app = Sanic("firsttrip_gateway", dumps=json.dumps)
    app.config.update(REQUEST_MAX_SIZE=MAX_REQUEST_BYTES, GRACEFUL_SHUTDOWN_TIMEOUT=2)
    app.blueprint([webhooks.blueprint, api.blueprint])
    app.ctx.account = Account.from_environment()
    context = app.ctx.context = Context(project, store)

    @app.before_server_start
    async def start(*_: object) -> None:
        turns = app.ctx.turns = Turns(context, rasa_urls, actions_url, lambda: app.ctx.intake.caught_up)
        context.repeat(turns.check_health, 1)
        if app.ctx.account:
            _start_sms(app, context, turns)

    @app.after_server_stop
    async def drain(*_: object) -> None:
        await context.drain(DRAIN_SECONDS)
        await app.ctx.turns.close()
        if app.ctx.account:
            await app.ctx.twilio.close()

    @app.get("/health")
    async def health(_: Request) -> response.HTTPResponse:
        try:
            database = await asyncio.wait_for(context.transact(lambda c: c.scalar(select(1)) == 1), 3)
        except (*DATABASE_DOWN, asyncio.TimeoutError):
            database = False
        parts = {
            "database": database,
            "rasa": bool(app.ctx.turns.healthy_rasas),
            "actions": app.ctx.turns.actions_healthy,
        }
        states = {name: "up" if is_up else "down" for name, is_up in parts.items()}
        return response.json(states | {"sms": "on" if app.ctx.account else "off"}, 200 if all(parts.values()) else 503)

    @app.exception(SanicException, InputError, IntegrityError, *DATABASE_DOWN)
    def refuse(_: Request, error: Exception) -> response.HTTPResponse:
        if isinstance(error, InputError):
            return response.json({"error": str(error)}, 409 if isinstance(error, Conflict) else 400)
        if isinstance(error, SanicException):
            return response.json({"error": str(error)}, getattr(error, "status_code", 500))
        return response.json({"error": "The database is down or busy. Repeat the call."}, 503, {"Retry-After": "2"})

    return app


def _start_sms(app: Sanic, context: Context, turns: Turns) -> None:
    twilio = app.ctx.twilio = Twilio(app.ctx.account)
    intake = app.ctx.intake = Intake(context, twilio)
    sender = Sender(context, twilio, intake)

    async def queue_nudges() -> None:
        await context.transact(nudges.queue_due, context.project)

    context.repeat(intake.empty_spool, 1, on_wake=True)
    context.repeat(intake.catch_up, context.project.settings.sms.catch_up_seconds)
    context.repeat(turns.start_turns, 0.5, on_wake=True)
    context.repeat(sender.start_sends, 0.5, on_wake=True)
    context.repeat(sender.settle, 1)
    context.repeat(queue_nudges, 2)
