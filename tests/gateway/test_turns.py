"""The turn loop, against a loopback server that fails every turn."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from sqlalchemy import select

from firsttrip.gateway import turns
from firsttrip.gateway.backends import Addresses, Backends
from firsttrip.gateway.context import Context
from firsttrip.project.project import Project
from firsttrip.store import schema
from firsttrip.store.database import Store
from firsttrip.web import chat


@pytest.mark.parametrize(("answer", "status"), [(500, "failed"), (503, "pending")])
def test_a_text_that_keeps_failing_goes_to_staff_unless_a_store_is_down(tmp_path, monkeypatch, answer, status):
    monkeypatch.setattr(turns, "_TRIES_WHILE_HEALTHY", 1)

    async def respond(request):
        return web.Response(status=answer if request.method == "POST" else 200)

    async def try_once():
        (app := web.Application()).router.add_route("*", "/{path:.*}", respond)
        context = Context(Project.load(), Store(f"sqlite:///{tmp_path / 'test.db'}"))
        await context.transact(chat.receive, context.project, "driver", chat.Sent(id="1", text="hi"), [])
        async with Server(app) as server:
            backends = Backends(Addresses(url := f"http://127.0.0.1:{server.port}", url, [url]))
            await backends.check_health()
            await turns.Turns(context, backends, lambda: True).start_turns()
            await context.drain(30)
            await backends.close()
        return await context.transact(lambda connection: connection.scalar(select(schema.inbox.c.status)))

    assert asyncio.run(try_once()) == status
