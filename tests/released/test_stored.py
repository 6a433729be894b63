"""The project and the home folder of an earlier release, under today's `serve`."""

import json

import pytest

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip.web import uploads
from tests.gateway.conftest import Phone
from tests.released.conftest import EXPECTED, RELEASE

DRIVERS = EXPECTED["drivers"]


def phone_of(served, name):
    phone = Phone(served)
    phone.number = DRIVERS[name]["phone"]
    return phone


@pytest.mark.parametrize("name", sorted(set(DRIVERS) - {"text in the spool"}))
def test_each_driver_stands_as_they_did(served, name):
    assert served.api(f"/drivers/{DRIVERS[name]['driver_id']}")[1].items() >= DRIVERS[name].items()


def test_the_queue_is_as_it_was(served):
    assert served.api("/problems")[1] == EXPECTED["problems"]


def test_a_text_that_was_left_in_the_spool_is_answered(served):
    assert phone_of(served, "text in the spool").read().endswith("vehicle registration?")


def test_a_web_driver_keeps_their_chat_and_their_photo(served, monkeypatch):
    state = request(f"{served.url}/chat/state", None, {"Authorization": f"Bearer {EXPECTED['chat token']}"})[1]
    assert [each["text"] for each in json.loads(state)["messages"]] == [each["text"] for each in EXPECTED["chat"]]
    monkeypatch.setenv("FIRSTTRIP_HOME", str(served.home))
    driver = DRIVERS["on the web"]
    assert uploads.read(driver["driver_id"], driver["photos"][0]["url"])[1] == "image/jpeg"


def test_a_forgotten_drivers_opt_out_holds(served):
    assert served.api("/drivers", {"phone": EXPECTED["forgotten"]})[1] == {"driver_id": None, "result": "opted out"}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("new", "chicago", "at least 23 years old?"),
        ("question postponed", "chicago", "23 years old to drive in chicago"),
        ("midway", "sent it monday", "proof of insurance as done"),
        ("rejected", "just sent a new one", "license as done"),
        ("photo unfiled", "its my insurance", "filed that as your proof of insurance"),
        ("opted out", "START", "years old?"),
    ],
)
def test_a_conversation_goes_on(served, name, text, words):
    assert words in phone_of(served, name).say(text)


def test_the_routes_answer(served):
    assert [request(served.url + path)[0] for path in ("/", "/staff", "/health")] == [200, 200, 200]
    status, enrolled = served.api(
        "/drivers", {"phone": (phone := Phone(served)).number, "name": "Sam", "city": "Austin"}
    )
    assert (status, phone.read().endswith("years old?")) == (201, True)
    assert served.twilio.report(phone.last, "delivered") == 204
    event = {"id": "1", "type": "document_rejected", "step": "license", "reason": "It is blurred."}
    assert served.api(f"/drivers/{enrolled['driver_id']}/events", event)[0] == 201
    assert wait_for(lambda: "blurred" in phone.read())


def test_the_export_is_as_it_was(released, firsttrip):
    assert firsttrip("drivers", "export", "again.csv").returncode == 0
    assert (released / "again.csv").read_text() == (RELEASE / "log.csv").read_text()
