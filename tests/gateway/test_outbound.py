import pytest

from benchmarks.sms.servers import wait_for


@pytest.mark.parametrize(("faults", "attempts"), [([429, 429], 3), ([500], 2), (["500 after sending"], 1)])
def test_a_reply_goes_out_exactly_once(phone, faults, attempts):
    phone.fail_with(*faults)
    phone.say("hi")
    assert phone.gets_nothing_more()
    assert phone.attempts == attempts


def test_a_slow_send_holds_up_nobody_else(phone, deployment, new_phone):
    other = new_phone(deployment)
    phone.fail_with("slow")
    phone.send("hi")
    wait_for(lambda: phone.attempts)
    other.say("hi")
    phone.read()
    assert other.last["time"] < phone.last["time"]


def test_a_refused_send_is_not_repeated_or_counted_as_asked(phone, deployment):
    phone.reach("age")
    phone.fail_with("invalid")
    phone.send("yes")
    assert phone.gets_nothing_more()
    problem = {"problem": "text not delivered", "driver_id": phone.id, "detail": "21211"}
    assert any(problem.items() <= found.items() for found in deployment.api("/problems")[1])
    assert phone.say("yes").endswith("at least 1 year?")
    assert phone.answers == [("age", "yes")]


def test_delivery_callbacks_are_recorded_in_any_order(phone, deployment):
    phone.say("hi")
    assert [phone.twilio.report(phone.last, status) for status in ("delivered", "sent")] == [204, 204]
    assert phone.gets_nothing_more()
    assert deployment.sql("SELECT status FROM outbox WHERE sid = :sid", sid=phone.last["sid"]) == [("delivered",)]
