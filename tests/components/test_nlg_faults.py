import json

import pytest

from benchmarks.sms.servers import wait_for
from tests.components.conftest import Driver

APPROVED = "got it, i marked your driver's license done. have you uploaded your vehicle registration?"


@pytest.fixture
def failing(relay, rasa):
    yield relay
    relay.fault = None
    relay.requests.clear()
    wait_for(lambda: Driver(rasa).say("hi") and relay.requests)  # the client rests after a failure


@pytest.mark.parametrize(
    "fault",
    [
        "down",
        "slow",
        "error",
        b"<html>",
        b"[]",
        b'{"text": null, "wording": {"source": "model"}}',
        b'{"text": "You are approved!", "wording": {"source": "model"}}',
    ],
)
def test_the_driver_gets_the_approved_text_and_the_turn_completes(driver, failing, fault):
    driver.reach("license")
    failing.fault = fault
    assert driver.say("yes") == APPROVED
    assert driver.answers["license"] == "yes"


def test_every_response_goes_through_the_server_in_a_small_request(driver, relay):
    relay.requests.clear()
    driver.reach(None)
    sent = [event["metadata"]["utter_action"] for event in driver.tracker["events"] if event["event"] == "bot"]
    assert [request["response"] for request in relay.requests][-len(sent) :] == sent
    assert 0 < len(sent) < 8 < len(relay.requests)  # the tracker keeps only the last turns
    assert max(len(json.dumps(request)) for request in relay.requests) < 2000
