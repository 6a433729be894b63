"""The gateway: its routes, and the loops that run behind them."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from sanic import Request, Sanic, response
from sanic.exceptions import SanicException

from firsttrip.desk import erasure, upkeep
from firsttrip.errors import Conflict, InputError, NoSuchThing, TooLarge, TooMany, Unavailable
from firsttrip.gateway import DRAIN_SECONDS, api, chat, health, login, metrics, site, staff, staff_driver, webhooks
from firsttrip.gateway.backends import Addresses, Backends
from firsttrip.gateway.catching_up import CatchUp
from firsttrip.gateway.context import SENDS, SPOOL, TURNS, Context
from firsttrip.gateway.intake import Intake
from firsttrip.gateway.notifying import Notifier
from firsttrip.gateway.options import Options
from firsttrip.gateway.peers import Peers
from firsttrip.gateway.sending import Sender
from firsttrip.gateway.turns import Turns
from firsttrip.project.project import Project
from firsttrip.remedies import advised
from firsttrip.sms import nudges, pausing
from firsttrip.sms.account import Account
from firsttrip.sms.twilio import Twilio
from firsttrip.store import DATABASE_DOWN, IntegrityError
from firsttrip.store.database import Store

MAX_REQUEST_BYTES = 100_000

_STATUSES: dict[type, int] = {NoSuchThing: 404, Conflict: 409, TooLarge: 413, Unavailable: 503}
_FOR_SANICS_OWN = {
    404: "Correct the path. The chat is at /, the desk at /staff, and /api/openapi.json lists the API's routes.",
    405: "Use a method that the route takes. /api/openapi.json lists the API's.",
    408: "Repeat the call.",
    413: f"Send at most {MAX_REQUEST_BYTES:,} bytes.",
    503: "Repeat the call.",
}


def create_app(project: Project, store: Store, options: Options) -> Sanic:
    app = Sanic("firsttrip_gateway", dumps=partial(json.dumps, default=asdict), configure_logging=False)
    app.config.update(REQUEST_MAX_SIZE=MAX_REQUEST_BYTES, GRACEFUL_SHUTDOWN_TIMEOUT=2)
    proxies = project.settings.web.proxies if options.proxies is None else options.proxies
    app.config.update(PROXIES_COUNT=proxies or None, RESPONSE_TIMEOUT=300)  # for slow uploads
    app.blueprint([part.blueprint for part in (webhooks, api, chat, login, staff, staff_driver, site, health)])
    app.register_middleware(site.add_headers, "response")
    app.ctx.account, app.ctx.watch = Account.from_environment(), health.Watch()
    context = app.ctx.context = Context(project, store, options.name)
    peers, notifiers = Peers(context), list[Notifier]()

    async def queue_expiry_notices() -> None:
        await context.transact(upkeep.queue_expiry_notices)

    async def keep_up() -> None:
        await asyncio.to_thread(upkeep.restage_after_an_edit, store, project, lambda: not context.stopping)
        await asyncio.to_thread(erasure.erase_old, store, project.settings)

    @app.before_server_start
    async def start(*_: object) -> None:
        backends = app.ctx.backends = Backends(Addresses(options.actions_url, options.nlg_url, options.rasa_urls))
        turns = Turns(context, backends, _start_sms(app, context) if app.ctx.account else lambda: True)
        context.repeat(app.ctx.watch.check_disk, 2)
        context.repeat(keep_up, 3600)
        context.repeat(queue_expiry_notices, 10)
        context.repeat(backends.check_health, 1)
        context.repeat(turns.start_turns, 0.5, TURNS)
        notifiers.extend(Notifier(context, *each) for each in project.settings.webhooks.items())
        for notifier in notifiers:
            context.repeat(notifier.start_deliveries, 0.5)
        if store.is_shared:
            context.repeat(peers.exchange_news, 0.1)
        if options.metrics_port:
            gauges = metrics.Gauges(store, project.settings, partial(health.working_parts, app.ctx))
            metrics.serve(options.metrics_host, options.metrics_port, gauges)

    @app.after_server_stop
    async def drain(*_: object) -> None:
        await context.drain(DRAIN_SECONDS)
        peers.close()
        for each in (app.ctx.backends, *notifiers):
            await each.close()
        if app.ctx.account:
            await app.ctx.twilio.close()

    @app.exception(SanicException, InputError, IntegrityError, *DATABASE_DOWN)
    def refuse(_: Request, error: Exception) -> response.HTTPResponse:
        if isinstance(error, TooMany):
            return response.json({"error": str(error)}, 429, {"Retry-After": "3"})
        if isinstance(error, InputError):
            return response.json({"error": str(error)}, _STATUSES.get(type(error), 400))
        if isinstance(error, SanicException):
            status, cause = getattr(error, "status_code", 500), str(error)
            if status in _FOR_SANICS_OWN:
                cause = advised(cause, _FOR_SANICS_OWN[status])
            return response.json({"error": cause}, status)
        return response.json({"error": "The database is down or busy. Repeat the call."}, 503, {"Retry-After": "2"})

    return app


def _start_sms(app: Sanic, context: Context) -> Callable[[], bool]:
    """Gives the test of whether all that drivers have sent is known."""
    twilio, intake = app.ctx.twilio, app.ctx.intake = Twilio(app.ctx.account), Intake(context)
    lists = CatchUp(context, twilio)

    async def queue_nudges() -> None:
        await context.transact(nudges.queue_due, context.project)

    sender = Sender(context, twilio, intake, lists)
    context.spawn(context.persist(pausing.try_soon))
    context.repeat(intake.empty_spool, 1, SPOOL)
    context.repeat(lists.catch_up, 0.5)
    context.repeat(sender.start_sends, 0.5, SENDS)
    context.repeat(sender.settle, 1)
    context.repeat(queue_nudges, 2)
    return lambda: intake.drained and lists.done
