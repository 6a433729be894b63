from urllib.parse import urlencode

import pytest

from benchmarks.sms.twilio_stand_in import request


def test_a_new_number_starts_onboarding_in_one_sms_that_says_who_sends_it(phone):
    first = phone.say("hey")
    assert first.startswith("automated text from juniper rides. reply stop to opt out.")
    assert first.endswith("austin, chicago or denver?")
    assert "reply stop" not in phone.say("austin")
    assert phone.gets_nothing_more()
    assert phone.number[2:] not in phone.id


def test_a_request_that_twilio_did_not_sign_is_refused(deployment):
    form = {"MessageSid": "SM1", "From": "+15125550001", "Body": "hi"}
    for path in ("webhook", "status?message=1"):
        for headers in ({}, {"X-Twilio-Signature": "d3Jvbmc="}):
            assert request(f"{deployment.url}/webhooks/twilio/{path}", urlencode(form).encode(), headers)[0] == 403
    assert deployment.twilio.post_signed(f"{deployment.url}/webhooks/twilio/webhook", form) == 403
    assert deployment.sql("SELECT id FROM inbox WHERE key = 'SM1'") == []


@pytest.mark.parametrize("path", ["/webhooks/rest/webhook", "/webhooks/sms/turn", "/model/parse", "/webhook", "/nlg"])
def test_the_private_servers_are_not_on_the_public_port(deployment, path):
    assert request(deployment.url + path, b"{}")[0] == 404


def test_a_text_that_is_delivered_twice_answers_one_question(phone):
    phone.reach("license")
    message = phone.send("yes")
    phone.read()
    assert phone.twilio.deliver(message) == 200
    assert phone.gets_nothing_more()
    assert phone.record.open_question == "registration"


def test_a_second_text_sent_before_our_question_went_out_does_not_answer_it(phone):
    phone.reach("license")
    phone.fail_with("slow")
    phone.send("yes")
    phone.send("did it on monday")
    assert phone.read().endswith("vehicle registration?")
    assert phone.gets_nothing_more()
    assert phone.answers[3:] == [("license", "yes")]


def test_a_second_text_that_says_the_opposite_reopens_the_question(phone):
    phone.reach("license")
    phone.fail_with("slow")
    phone.send("yes")
    phone.send("not yet")
    phone.read()
    assert phone.read().endswith("your driver's license?")
    assert phone.answers[3:] == [("license", "yes"), ("license", None)]


@pytest.mark.parametrize(
    ("caption", "step"), [("", "license"), ("here you go", "license"), ("my insurance", "insurance")]
)
def test_a_photo_is_filed_for_review(phone, caption, step):
    phone.reach("license")
    assert "for our team to review" in phone.say(caption, "image/jpeg")
    assert [photo.step for photo in phone.record.photos] == [step]
    assert (phone.answers[3:], phone.record.verifications) == ([(step, "yes")], [])


def test_the_assistant_asks_when_it_cannot_tell_what_a_photo_shows(phone):
    phone.reach("license")
    phone.say("not yet")
    assert "which document is in that photo" in phone.say("", "image/heic")
    assert [photo.step for photo in phone.record.photos] == [None]
    assert phone.say("its my license").endswith("vehicle registration?")
    assert [photo.step for photo in phone.record.photos] == ["license"]


def test_a_reaction_is_not_the_drivers_words_even_when_it_quotes_stop(phone):
    phone.say("hi")
    phone.send(f"Liked “{phone.last['body']}”")
    assert phone.gets_nothing_more()
    assert "austin" in phone.say("austin")


@pytest.mark.parametrize("text", ["/restart", "/session_start", '/affirm{"license": "yes"}'])
def test_text_that_starts_with_a_slash_is_text(phone, text):
    phone.reach("age")
    assert phone.say(text).endswith("years old?")
    assert phone.answers == []


def test_logs_hold_no_numbers_or_words(phone, deployment):
    phone.say("my secret is xylophone")
    logs = "".join(file.read_text() for file in (deployment.home / "logs").iterdir())
    assert not any(secret in logs for secret in ("xylophone", phone.number, "stand-in-token"))
