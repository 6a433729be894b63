"""The HTTP API for the company's systems."""

import hmac
import json
import os
from dataclasses import asdict
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from sanic import Blueprint, Request, response
from sanic.exceptions import InvalidUsage, NotFound, Unauthorized
from sqlalchemy.engine import Connection

from firsttrip.messaging import company, contacts, records
from firsttrip.onboarding.settings import Settings
from firsttrip.onboarding.store import load_driver

Body = TypeVar("Body", bound=BaseModel)

blueprint = Blueprint("api", url_prefix="/api")


@blueprint.middleware("request")
async def authenticate(request: Request) -> None:
    token = os.environ.get("FIRSTTRIP_API_TOKEN") or os.environ.get("FIRSTTRIP_STAFF_TOKEN")
    given = request.headers.get("authorization", "").encode(errors="replace")
    if not token or not hmac.compare_digest(given, f"Bearer {token}".encode()):
        raise Unauthorized("Send FIRSTTRIP_API_TOKEN as a bearer token.", scheme="Bearer")


@blueprint.post("/drivers")
async def enrol(request: Request) -> response.HTTPResponse:
    context = request.app.ctx.context
    enrolled = await context.transact(company.enrol, context.project.settings, _body(request, company.Enrolment), True)
    context.wake()
    return response.json(asdict(enrolled), 201 if enrolled.result == "enrolled" else 200)


@blueprint.post("/drivers/<driver_id>/events")
async def report(request: Request, driver_id: str) -> response.HTTPResponse:
    context, event = request.app.ctx.context, _body(request, company.Event)

    def record(connection: Connection) -> bool:
        _contact(connection, driver_id)
        return company.report(connection, context.project.settings, driver_id, event)

    is_new = await context.transact(record)
    context.wake()
    return response.json({"result": "recorded" if is_new else "already recorded"}, 201 if is_new else 200)


@blueprint.get("/drivers/<driver_id>")
async def driver(request: Request, driver_id: str) -> response.HTTPResponse:
    context = request.app.ctx.context
    return response.json(await context.transact(_describe, context.project.settings, driver_id))


@blueprint.get("/problems")
async def problems(request: Request) -> response.HTTPResponse:
    return response.json(await request.app.ctx.context.transact(records.problems))


def _body(request: Request, model: type[Body]) -> Body:
    try:
        body = model.parse_obj(json.loads(request.body))
        body.json(ensure_ascii=False).encode()  # half of a surrogate pair cannot be stored
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidUsage(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise InvalidUsage("The body is not JSON in UTF-8.") from error
    return body


def _contact(connection: Connection, driver_id: str) -> Any:
    if not (contact := contacts.find(connection, driver_id=driver_id)):
        raise NotFound("There is no such driver.")
    return contact


def _describe(connection: Connection, settings: Settings, driver_id: str) -> dict[str, Any]:
    contact, found = _contact(connection, driver_id), load_driver(connection, driver_id)
    assert found
    return {
        "driver_id": driver_id,
        "phone": contact.phone,
        "name": contact.name,
        "city": found.city,
        "opted_out": contacts.is_opted_out(connection, contact.phone),
        "steps": {step.id: found.state(step) for step in settings.steps_in(found.city)},
        "photos": [{"step": photo.step, "url": photo.url} for photo in found.photos],
    }
