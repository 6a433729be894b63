from datetime import datetime

import pytest
from sqlalchemy import select

from firsttrip.desk import actions, suggestions
from firsttrip.project.project import Project
from firsttrip.sms import claiming, incoming, outgoing
from firsttrip.store import contacts, inbox, outbox, queue, schema
from firsttrip.store.drivers import changing

PROJECT = Project.load()
NIGHT = datetime(2026, 7, 1, 3, 30)  # 22:30 in Austin
PHONE = "+15125550147"


@pytest.fixture
def driver_id(connection):
    return contacts.create(connection, PHONE, city="austin")


def test_staffs_message_does_not_wait_for_the_morning_behind_a_notice(connection, driver_id, monkeypatch):
    for module in (inbox, outbox, outgoing, claiming):
        monkeypatch.setattr(module, "now", lambda: NIGHT)
    outgoing.add(connection, PROJECT, driver_id, inbox.announce(connection, driver_id, "key", {}), "notice", "Blurred.")
    assert claiming.claim(connection, PROJECT) is None
    actions.send(connection, PROJECT, driver_id, actions.StaffMessage(id="1", text="Try daylight."))
    for text in ("Blurred.", "Try daylight."):
        row = claiming.claim(connection, PROJECT).text
        outbox.update(connection, {"status": "sent"}, id=row.id)
        assert row.text == text


def test_handing_back_drops_a_stale_reply_and_resumes_once(connection, driver_id):
    incoming.receive(connection, PROJECT, incoming.Text("SM1", PHONE, "am i approved", NIGHT))
    inbox.mark(connection, question := inbox.find(connection, key="SM1")[0], "done")
    outgoing.add(connection, PROJECT, driver_id, question.id, "reply", "You are not approved yet.")
    actions.take_over(connection, PROJECT, driver_id)
    incoming.receive(connection, PROJECT, incoming.Text("SM2", PHONE, "START", NIGHT))
    actions.hand_back(connection, PROJECT, driver_id)
    assert claiming.claim(connection, PROJECT) is None
    assert connection.scalars(select(schema.inbox.c.key).filter_by(status="pending")).all() == ["SM2"]


def test_the_approval_step_may_have_any_id(connection, driver_id):
    steps = [step.copy(update={"id": "review"}) if step.kind == "approval" else step for step in PROJECT.settings.steps]
    with changing(connection, driver_id) as driver:
        driver.stage, driver.stage_since = "review", NIGHT
    found = queue.problems(connection, PROJECT.settings.copy(update={"steps": steps}))
    assert [each.problem for each in found] == ["waiting for approval"]


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        (" send  it again", "Send it again."),
        ("iPhone photos work!", "iPhone photos work!"),
        ("see a.co/b", "See a.co/b"),
    ],
)
def test_a_note_becomes_a_sentence(note, sentence):
    assert suggestions.as_sentence(note) == sentence
