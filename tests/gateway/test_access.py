"""Every route of the two pages, against everyone who might call it."""

import json

import pytest

from benchmarks.sms.deployment import STAFF_TOKEN
from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip.gateway import chat, staff, staff_driver
from tests.gateway.conftest import PASSWORD, Visitor, log_in
from tests.gateway.test_web_routes import png

STAFF, ADMINS, DRIVERS = {"reviewer", "admin", "token"}, {"admin", "token"}, {"driver", "other driver"}
EVERYONE = STAFF | DRIVERS | {"stranger"}
ON_DRIVER = "/staff/api/drivers/<driver_id>"
DECISION = {"id": "1", "photos": 1}

# The route, a body if it is posted to, and who is let in. Erasing comes last.
TABLE = [
    ("/chat/session", {}, EVERYONE),
    ("/chat/state", None, DRIVERS),
    ("/chat/messages", {}, DRIVERS),
    ("/chat/photos", {}, DRIVERS),
    ("/chat/photos/<number:int>", None, {"driver"}),
    ("/chat/photos/<number:int>", {}, DRIVERS),
    *((f"/staff/api/{name}", None, STAFF) for name in ("desk", "queue", "search", "funnel", "unanswered", "report")),
    *((f"/staff/api/export/{name}.csv", None, ADMINS) for name in ("audit", "conversations")),
    ("/staff/api/photos/<driver_id>/<number:int>", None, STAFF),
    (ON_DRIVER, None, STAFF),
    *((f"{ON_DRIVER}/{name}", {}, STAFF) for name in (*staff_driver.ACTIONS, "suggestion")),
    (f"{ON_DRIVER}/decisions?preview=1", DECISION | {"type": "document_approved", "step": "license"}, STAFF),
    *(
        (f"{ON_DRIVER}/decisions", DECISION | {"type": kind}, ADMINS)
        for kind in ("approved", "not_approved", "background_check_cleared", "background_check_failed", "first_trip")
    ),
    (f"{ON_DRIVER}/undo", DECISION | {"step": "approval"}, ADMINS),
    (f"{ON_DRIVER}/erase", {}, ADMINS),
]


def call(deployment, path, body, headers):
    data = None if body is None else json.dumps(body).encode()
    return request(deployment.url + path, data, {"Origin": deployment.url, **headers})


def test_the_table_has_every_route():
    blueprints = (chat.blueprint, staff.blueprint, staff_driver.blueprint)
    routes = {each.url_prefix + route.uri for each in blueprints for route in each._future_routes}
    paths = {path for path, _, _ in TABLE}
    assert [route for route in routes if not any(path.startswith(route.removesuffix("<name>")) for path in paths)] == []


def test_each_route_lets_in_just_those_that_it_should(deployment):
    driver, other = Visitor(deployment), Visitor(deployment)
    other.say("hi")
    driver.call("/chat/photos?id=1", png())
    wait_for(lambda: (found := deployment.store.driver(driver.id)) and found.photos)
    callers = {"stranger": {}, "driver": driver.headers, "other driver": other.headers}
    logins = {"reviewer": {"name": "rey"}, "token": {"token": STAFF_TOKEN}, "admin": {"name": "ada"}}
    callers |= {who: {"Cookie": log_in(deployment, password=PASSWORD, **login)} for who, login in logins.items()}
    for route, body, allowed in TABLE:
        path = route.replace("<driver_id>", driver.id).replace("<number:int>", "0")
        statuses = {who: call(deployment, path, body, headers)[0] for who, headers in callers.items()}
        if route.endswith("erase"):
            assert statuses.pop("admin") == 404 and statuses["token"] == 200
        assert {who for who, status in statuses.items() if status not in (401, 403, 404)} == allowed & set(statuses), (
            route
        )
        assert max(statuses.values()) < 500, route
        for origin in ("https://example.org", "") if body is not None and allowed <= STAFF else ():
            assert call(deployment, path, body, callers["admin"] | {"Origin": origin})[0] == 403


def test_a_session_ends_on_logout_and_when_its_account_is_disabled(deployment, firsttrip):
    def run(*arguments, **options):
        return firsttrip("staff", *arguments, env=deployment.environment, **options)

    assert run("add", "Kit", input=f"{PASSWORD}\n").returncode == 0
    sessions = [{"Cookie": log_in(deployment, name="KIT ", password=PASSWORD)} for _ in range(2)]
    call(deployment, "/staff/logout", {}, sessions[0])
    assert [call(deployment, "/staff/api/queue", None, each)[0] for each in sessions] == [401, 200]
    run("disable", "kit")
    assert call(deployment, "/staff/api/queue", None, sessions[1])[0] == 401
    assert call(deployment, "/staff/login", {"name": "kit", "password": PASSWORD}, {})[0] == 401
    exported = call(deployment, "/staff/api/export/audit.csv", None, {"Cookie": log_in(deployment, token=STAFF_TOKEN)})
    assert "command line,disabled an account,,kit" in exported[1].decode()
    assert PASSWORD not in exported[1].decode() + run("list").stdout + str(deployment.sql("SELECT * FROM staff"))


@pytest.mark.parametrize("from_many_addresses", [False, True])
def test_guessing_is_soon_refused(deployment, from_many_addresses):
    guess = {"name": "nobody", "password": "a"} if from_many_addresses else {"token": "a"}
    addresses = [{"X-Forwarded-For": f"10.1.1.{1 + at if from_many_addresses else 99}"} for at in range(13)]
    statuses = [call(deployment, "/staff/login", guess, each)[0] for each in addresses]
    assert (statuses[0], statuses[-1]) == (401, 429)
