"""The HTTP API for the company's systems."""

import hmac
import os
from dataclasses import asdict
from typing import Any

from sanic import Blueprint, Request, response
from sanic.exceptions import NotFound, Unauthorized

from firsttrip.desk import company
from firsttrip.gateway.bodies import read_body
from firsttrip.gateway.limits import Limit, address
from firsttrip.project import held_values
from firsttrip.project.settings import Settings
from firsttrip.store import Connection, contacts, queue, subscriptions
from firsttrip.store.drivers import load_driver

blueprint = Blueprint("api", url_prefix="/api")

_WRONG_STAFF_TOKENS = Limit(10, 0.1)  # as at the desk's login


@blueprint.middleware("request")
async def authenticate(request: Request) -> None:
    token = (own := os.environ.get("FIRSTTRIP_API_TOKEN")) or os.environ.get("FIRSTTRIP_STAFF_TOKEN")
    given = request.headers.get("authorization", "").encode(errors="replace")
    _WRONG_STAFF_TOKENS.spend(address(request), 0)
    if not token or not hmac.compare_digest(given, f"Bearer {token}".encode()):
        _WRONG_STAFF_TOKENS.spend(address(request), bool(given and not own))
        raise Unauthorized("Send FIRSTTRIP_API_TOKEN as a bearer token.", scheme="Bearer")


@blueprint.post("/drivers")
async def enrol(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    enrolled = await context.transact(company.enrol, context.project.settings, read_body(request, company.Enrolment))
    context.wake()
    return response.json(asdict(enrolled), 201 if enrolled.result == "enrolled" else 200)


@blueprint.post("/drivers/<driver_id>/events")
async def report(request: Request, driver_id: str) -> response.HTTPResponse:
    context, event = request.app.ctx.context, read_body(request, company.Event)

    def record(connection: Connection) -> bool:
        find_contact(connection, driver_id)
        return company.report(connection, context.project, driver_id, event)

    is_new = await context.transact(record)
    context.wake()
    return response.json({"result": "recorded" if is_new else "already recorded"}, 201 if is_new else 200)


@blueprint.get("/drivers/<driver_id>")
async def driver(request: Request, driver_id: str) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.read(_describe, context.project.settings, driver_id))


@blueprint.get("/problems")
async def problems(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.read(queue.problems, context.project.settings))


def find_contact(connection: Connection, driver_id: str) -> Any:
    if not driver_id.isalnum() or not (contact := contacts.find(connection, driver_id=driver_id)):
        raise NotFound("There is no such driver.")
    return contact


def _describe(connection: Connection, settings: Settings, driver_id: str) -> dict[str, Any]:
    contact, found = find_contact(connection, driver_id), load_driver(connection, driver_id)
    assert found
    return {
        "driver_id": driver_id,
        "phone": contact.phone,
        "name": contact.name,
        "city": found.city if settings.has_cities else None,
        "opted_out": subscriptions.is_opted_out(connection, contact.phone),
        "steps": {step.id: found.state(step) for step in found.steps(settings)},
        "values": {step.id: held_values.for_json(step, value) for step, value in found.values(settings).items()},
        "photos": [{"step": photo.step, "url": photo.url} for photo in found.photos],
    }
