import pytest

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import STOP_WORDS


@pytest.mark.parametrize("keyword", sorted(STOP_WORDS))
def test_a_keyword_opts_out_with_no_second_confirmation(phone, deployment, keyword):
    phone.send(f" {keyword.title()} ")
    phone.send("hello?")
    assert phone.gets_nothing_more()
    assert phone.attempts == 0
    assert deployment.api(f"/drivers/{phone.id}")[1]["opted_out"]


def test_ordinary_words_opt_out_with_one_confirmation(phone):
    phone.say("hi")
    assert "no more texts" in phone.say("i really dont want to get these messages from you")
    phone.send("i said stop texting me")
    phone.send("austin")
    assert phone.gets_nothing_more()


def test_a_cancelled_appointment_is_no_opt_out(phone):
    phone.reach("inspection")
    assert phone.say("had to cancel my appointment").endswith("?")
    assert phone.deployment.api(f"/drivers/{phone.id}")[1]["opted_out"] is False


def test_an_opt_out_cancels_what_is_queued(phone):
    phone.fail_with(429, 429, 429)
    phone.send("hi")
    wait_for(lambda: phone.attempts)
    assert "no more texts" in phone.say("please stop")
    assert phone.gets_nothing_more()


def test_error_21610_opts_out(phone, deployment):
    phone.twilio.blocked.add(phone.number)
    phone.send("hi")
    assert phone.gets_nothing_more()
    assert (phone.attempts, deployment.api(f"/drivers/{phone.id}")[1]["opted_out"]) == (1, True)


@pytest.mark.parametrize("keyword", ["YES", "start", "Unstop"])
def test_opting_in_again_answers_no_question(phone, keyword):
    phone.reach("age")
    phone.send("STOP")
    assert phone.say(keyword).endswith("years old?")
    assert phone.answers == []
    phone.say("YES")
    assert phone.answers == [("age", "yes")]


def test_twilio_answers_help_itself(phone):
    phone.reach("age")
    phone.send("HELP")
    assert phone.gets_nothing_more()


@pytest.mark.parametrize(
    ("texts", "consent"),
    [
        (["I withdraw my consent. Stop texting me."], "no"),
        (["STOP", "and cancel my background check"], "no"),
        (["STOP", "i dont want to withdraw my consent"], "yes"),
        (["stop texting me"], "yes"),
    ],
)
def test_consent_can_be_withdrawn_with_or_after_an_opt_out(phone, deployment, texts, consent):
    phone.reach("license")
    for text in texts:
        phone.send(text)
    phone.gets_nothing_more()
    told = [each["problem"] for each in deployment.api("/problems")[1] if each["driver_id"] == phone.id]
    assert (phone.record.answer("consent").value, told) == (consent, ["withdrew consent"] if consent == "no" else [])
    assert deployment.api(f"/drivers/{phone.id}")[1]["opted_out"]
