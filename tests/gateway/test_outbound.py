from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from benchmarks.sms.servers import wait_for
from firsttrip.desk import actions
from firsttrip.project.project import Project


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
    phone.fail_with(21211)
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


def test_a_text_waits_out_a_wrong_token(phone):
    phone.fail_with(401)
    phone.say("hi")
    assert (phone.attempts, phone.gets_nothing_more()) == (2, True)


def test_a_send_that_twilio_cannot_settle_goes_to_staff_and_is_not_repeated(phone, deployment):
    phone.fail_with("500 after sending")
    phone.twilio.lists_messages = False
    try:
        phone.send("hi")
        wait_for(
            lambda: deployment.sql("SELECT 1 FROM outbox WHERE driver_id = :id AND status = 'unknown'", id=phone.id)
        )
        deployment.sql("UPDATE outbox SET started_at = '2020-01-01 00:00:00.000000' WHERE driver_id = :id", id=phone.id)
        listed = wait_for(lambda: [p for p in deployment.api("/problems")[1] if p["driver_id"] == phone.id])
    finally:
        phone.twilio.lists_messages = True
    assert ([each["problem"] for each in listed], phone.attempts) == (["text may not have been sent"], 1)


def test_sends_keep_to_the_set_rate(phone, deployment):
    phone.say("hi")
    driver_id = phone.id
    with deployment.store.transaction() as connection:
        for number in range(4):
            actions.send(
                connection, Project.load(), driver_id, actions.StaffMessage(id=str(number), text="Hello. " * 30)
            )
    wait_for(lambda: phone.attempts == 5)
    rows = deployment.sql("SELECT started_at FROM outbox WHERE driver_id = :id ORDER BY id", id=phone.id)
    starts = [datetime.fromisoformat(started) for (started,) in rows]
    assert min(later - earlier for earlier, later in pairwise(starts)) >= timedelta(seconds=2 / 20)  # two segments each
