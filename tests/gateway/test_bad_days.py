import json
import time

import pytest

from benchmarks.sms.servers import wait_for
from firsttrip.project.project import Project

DISCLOSURE = Project.load().wording("disclosure")


@pytest.fixture
def run(deployment, firsttrip):
    return lambda *arguments, **changes: firsttrip(*arguments, env=deployment.environment | changes)


@pytest.mark.parametrize("error", [21608, 30034])
def test_an_import_outlasts_an_account_fault(deployment, new_phone, run, write, error):
    phones = [new_phone(deployment) for _ in range(3)]
    deployment.twilio.fault = lambda _: error
    try:
        run("drivers", "import", write("\n".join(["Phone Number", *(phone.number for phone in phones)])))
        wait_for(lambda: "sending_paused" in deployment.health()[1])
        status, health = deployment.health()
    finally:
        deployment.twilio.fault = lambda _: None
    assert (status, health["sending_paused"]["error"]) == (200, str(error))
    assert health["sending_paused"]["remedy"] in (deployment.home / "logs" / "gateway.log").read_text()
    assert all(phone.read().endswith("denver?") and phone.gets_nothing_more() for phone in phones)
    progress = json.loads(run("drivers", "imports").stdout.splitlines()[-1])
    assert progress.items() >= {"status": "done", "sent": 3, "percent": 100}.items()
    assert "sending_paused" not in deployment.health()[1]


def test_the_disclosure_is_a_text_of_its_own(phone):
    phone.reach("consent")
    assert [text["body"] for text in phone.texts][-2] == DISCLOSURE
    phone.say("how long does the background check take")
    assert [text["body"] for text in phone.texts][1:-1] == [DISCLOSURE]


def test_a_disclosure_that_twilio_refuses_brings_no_question_and_goes_again(phone):
    phone.reach("experience")
    phone.fail_with(None, 30007)
    phone.send("yes")
    wait_for(lambda: [text for text in phone.twilio.sent_to(phone.number) if text["body"] == DISCLOSURE])
    assert "didn't reach you" in " ".join(text["body"] for text in phone.twilio.sent_to(phone.number))


def test_a_text_to_another_number_of_the_account_is_left_alone(phone, deployment):
    assert phone.twilio.deliver(message := phone.twilio.receive(phone.number, "hi", to="+15125550199")) == 200
    phone.say("hello")
    assert deployment.sql("SELECT id FROM inbox WHERE key = :sid", sid=message["sid"]) == []


def test_an_auto_reply_loop_ends_and_changes_nothing(phone, deployment):
    phone.reach("age")
    before = phone.attempts
    for _ in range(7):
        phone.send("Thank you for your text. This phone is not monitored on weekends. Text STOP to unsubscribe.")
        phone.gets_nothing_more()
    assert (phone.attempts - before <= 4, phone.answers) == (True, [])
    assert deployment.api(f"/drivers/{phone.id}")[1]["opted_out"] is False
    phone.send("sorry about that, im 34")
    wait_for(lambda: phone.answers == [("age", "yes")])


def test_a_bank_account_number_is_never_stored_and_the_driver_is_told(phone, deployment):
    phone.reach("age")
    assert "don't text card, bank or social security numbers" in phone.say("im 30. my account no is 8675309123")
    assert phone.answers == [("age", "yes")]
    files = [file for file in deployment.home.rglob("*") if file.is_file() and "probe" not in file.name]
    assert not any(b"8675309123" in file.read_bytes() for file in files)


def test_a_trial_accounts_prefix_does_not_double_a_text(phone):
    phone.twilio.prefix = "Sent from your Twilio trial account - "
    phone.fail_with("500 after sending")
    try:
        phone.say("hi")
    finally:
        phone.twilio.prefix = ""
    assert (phone.gets_nothing_more(), phone.attempts) == (True, 1)


def test_a_full_disk_shows_and_a_stop_that_met_it_is_honoured_and_can_be_undone(phone, deployment):
    phone.reach("age")
    with deployment.full_disk():
        assert phone.twilio.deliver(phone.twilio.receive(phone.number, "STOP")) == 503
        wait_for(lambda: deployment.health()[0] == 503 and deployment.health()[1]["disk"] == "down")
    wait_for(lambda: deployment.api(f"/drivers/{phone.id}")[1].get("opted_out"))
    deployment.wait_until_healthy()
    time.sleep(1)  # a START must be later than the STOP
    assert phone.say("START").endswith("years old?")


def test_a_wrong_signature_is_logged(deployment):
    deployment.twilio.post_signed(f"{deployment.url}/webhooks/twilio/webhook", {"MessageSid": "SM1", "From": "+1"})
    assert "TWILIO_AUTH_TOKEN or FIRSTTRIP_PUBLIC_URL" in (deployment.home / "logs" / "gateway.log").read_text()


def test_the_doctor_finds_nothing_wrong_and_then_each_fault(deployment, run, monkeypatch):
    own = {"FIRSTTRIP_PUBLIC_URL": deployment.url}
    assert "Set its webhook to" in run("doctor", **own).stdout
    monkeypatch.setattr(deployment.twilio, "webhook", f"{deployment.url}/webhooks/twilio/webhook")
    well = run("doctor", **own)
    assert (well.returncode, well.stdout.count(": ok")) == (0, 6)
    for changes, cause in [
        ({"TWILIO_AUTH_TOKEN": "wrong"}, "refuses TWILIO_AUTH_TOKEN"),
        ({"TWILIO_API_KEY": "SK1", "TWILIO_API_SECRET": "wrong"}, "refuses TWILIO_API_KEY"),
        ({"TWILIO_NUMBER": "+15125550199"}, "does not own +15125550199"),
        ({"TWILIO_MESSAGING_SERVICE_SID": "MG1"}, "no Messaging Service"),
    ]:
        ill = run("doctor", **own | changes)
        assert (ill.returncode, cause in ill.stdout) == (1, True)
