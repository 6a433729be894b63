import csv
import json
from datetime import timedelta

import pytest

from firsttrip.clock import now
from firsttrip.training.corpora import log


@pytest.fixture
def report(deployment, phone):
    return lambda **event: deployment.api(f"/drivers/{phone.id}/events", event)


def test_the_api_needs_its_token(deployment):
    assert deployment.api("/drivers", {"phone": "512 555 0002"}, token="wrong")[0] == 401
    assert deployment.api("/problems", token="")[0] == 401


def test_enrolling_sends_one_first_text(deployment, phone):
    body = {"phone": f"({phone.number[2:5]}) {phone.number[5:]}", "name": "Sam", "city": "Chicago"}
    first, again = deployment.api("/drivers", body), deployment.api("/drivers", body)
    assert (first[0], again[0], again[1]["driver_id"]) == (201, 200, phone.id)
    assert phone.read().endswith("at least 23 years old?")
    assert phone.gets_nothing_more()


def test_each_event_brings_its_message_once(phone, report):
    phone.reach(None)
    rejection = {"id": "1", "type": "document_rejected", "step": "license", "reason": "It is {cropped}"}
    assert [report(**rejection)[0] for _ in range(2)] == [201, 200]
    assert report(**rejection | {"step": "insurance"})[0] == 409
    text = phone.read()
    assert "it is {cropped}." in text
    assert "!" not in text
    assert "team's approval" in phone.say("", "image/png")
    for event, words in [
        ({"type": "document_approved", "step": "license"}, "has verified your driver's license"),
        ({"type": "background_check_cleared"}, "background check has cleared"),
        ({"type": "approved"}, "approved to drive"),
        ({"type": "first_trip"}, "completed your first trip"),
    ]:
        assert report(id=event["type"], **event)[0] == 201
        assert words in phone.read()
    assert phone.gets_nothing_more()


def test_a_failed_background_check_ends_the_questions(phone, report):
    phone.reach("license")
    report(id="1", type="background_check_failed")
    assert "didn't clear" in phone.read()
    assert "didn't clear" in phone.say("yes")
    assert len(phone.answers) == 3


def test_an_application_can_be_declined_and_approved_after_all(phone, report):
    phone.reach("license")
    report(id="1", type="not_approved")
    assert "didn't approve" in phone.read()
    assert "didn't approve" in phone.say("yes")
    report(id="2", type="approved")
    assert "approved to drive" in phone.read()


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"type": "approved"}, "id: field required"),
        ({"id": "1", "type": "promoted"}, "type"),
        ({"id": "1", "type": "document_approved", "step": "approval"}, "step must be one of"),
        ({"id": "1", "type": "document_rejected", "step": "first_trip", "reason": "x"}, "step must be one of"),
        ({"id": "1", "type": "document_rejected", "step": "license"}, "reason is needed"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause(phone, report, event, cause):
    phone.say("hi")
    status, answer = report(**event)
    assert (status, cause in answer["error"]) == (400, True)


def test_nudges_are_stored_capped_and_cancelled_by_a_reply(deployment, phone):
    def planned():
        return deployment.sql("SELECT 1 FROM contacts WHERE driver_id = :id AND nudge_at IS NOT NULL", id=phone.id)

    def let_time_pass():
        update = "UPDATE contacts SET nudge_at = :time WHERE driver_id = :id AND nudge_at IS NOT NULL"
        deployment.sql(update, time=(now() - timedelta(seconds=1)).isoformat(" ", "microseconds"), id=phone.id)

    phone.reach("age")
    for _ in range(2):
        let_time_pass()
        assert "reminder" in phone.read()
    assert not planned()
    phone.say("yes")
    assert (phone.answers, bool(planned())) == ([("age", "yes")], True)
    phone.say("can i talk to a person")
    assert not planned()


def test_import_export_and_forget(deployment, phone, firsttrip, write, tmp_path):
    def run(*arguments):
        return firsttrip("drivers", *arguments, env=deployment.environment)

    file = write(f"New drivers\nName;Phone;City\nSam;{phone.number[2:]};Denver, CO\nAl;555-01;\nBo;{phone.number};\n")
    for expected in ("enrolled", "already enrolled"):
        process = run("import", file)
        results = [json.loads(line)["result"] for line in process.stdout.splitlines()]
        assert (process.returncode, results) == (1, [expected, "refused", "already enrolled"])
    phone.read()
    phone.say("=wombat()")
    phone.send("STOP")
    assert phone.gets_nothing_more()

    assert run("export", tmp_path / "log.csv").returncode == 0
    dialogue = next(dialogue for dialogue in log.read(tmp_path / "log.csv") if dialogue.id == phone.id)
    assert [turn.speaker for turn in dialogue.turns] == ["agent", "driver", "agent", "driver"]
    with (tmp_path / "log.csv").open() as exported:
        assert "'=wombat()" in [row["text"] for row in csv.DictReader(exported)]

    traces = [phone.id.encode(), phone.number.encode(), b"wombat"]
    assert run("forget", phone.number).returncode == 0
    stored = b"".join(file.read_bytes() for file in deployment.home.rglob("*") if file.is_file())
    assert [trace for trace in traces if trace in stored] == []
    assert deployment.api("/drivers", {"phone": phone.number})[1] == {"driver_id": None, "result": "opted out"}
