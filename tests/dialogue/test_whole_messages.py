"""Messages about any step, about several, and about none."""

from datetime import datetime, timedelta

import pytest

from firsttrip.clock import now
from firsttrip.project.project import Project
from firsttrip.understanding.facts import Act, City, Day, Skip, StepAnswer

YEAR = now().year
LAST_MONTH = f"{now() - timedelta(days=45):%B %Y}".lower()


def changed_by(chat, text, **more):
    before = chat.answers
    chat.said = chat.say(text, **more)
    return {step: value for step, value in chat.answers.items() if before.get(step) != value}


@pytest.mark.parametrize(
    ("asked", "text", "changes"),
    [
        ("profile_photo", "mechanic squeezed me in for next thurs", {"inspection": "no"}),
        ("age", f"i was born in {YEAR - 17}", {"age": "no"}),
        ("age", f"dob 3/14/{YEAR - 18}", {"age": "no"}),
        ("age", f"born 6/2/{(YEAR - 40) % 100}", {"age": "yes"}),
        ("age", f"i was born in {YEAR - 21}", {}),
        (None, "actually im only 20", {"age": "no"}),
        ("license", "yep did that", {"license": "yes"}),
        ("insurance", "did it this am", {"insurance": "yes"}),
        ("license", "👍", {"license": "yes"}),
        ("license", "i passed the inspection today", {"inspection": "yes"}),
        (
            "license",
            "uploaded my license, registration and insurance",
            {"license": "yes", "registration": "yes", "insurance": "yes"},
        ),
        ("license", "license is in but still waiting on my insurance card", {"license": "yes", "insurance": "no"}),
        ("city", "im 34, in Austin, had my license 10 years", {"age": "yes", "experience": "yes"}),
        ("license", "i dont authorize anyone else to drive my car", {}),
    ],
)
def test_what_a_message_records(chat, asked, text, changes):
    chat.reach(asked)
    assert changed_by(chat, text) == changes


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("experience", "10 years in mexico"),
        ("experience", f"got it in {LAST_MONTH}"),
        ("insurance", "yeah i have insurance"),
        ("insurance", "my agent is on it"),
        ("inspection", "i dont have a car"),
    ],
)
def test_what_only_sounds_like_a_yes(chat, asked, text):
    chat.reach(asked)
    assert changed_by(chat, text).get(asked) != "yes"


def test_it_is_about_the_step_that_was_just_declined(chat):
    chat.reach("license")
    chat.say("not yet")
    assert changed_by(chat, "actually i just uploaded it") in ({"license": "yes"}, {})


def test_all_but_one(chat):
    chat.reach("license")
    chat.say("whats left")
    done = dict.fromkeys(["license", "registration", "insurance", "inspection", "city_test"], "yes")
    assert changed_by(chat, "did all of them but the photo") == done | {"profile_photo": "no"}


def test_an_age_is_held_against_the_city_in_the_same_message(chat):
    chat.reach("city")
    assert changed_by(chat, "chicago, im 22") == {"age": "no"}


def test_what_contradicts_a_verified_step_goes_to_staff(chat):
    chat.reach(None)
    chat.store.verify(chat.id, "insurance", True)
    assert chat.say("just so you know i have no insurance anymore") == ["disputed"]
    assert [(alert.problem, alert.step) for alert in chat.record.alerts] == [
        ("contradicts what was verified", "insurance")
    ]


@pytest.mark.parametrize(
    ("asked", "text", "city"),
    [
        ("city", "cant wait to drive in austin", "austin"),
        ("city", "im from denver and want to drive there", "denver"),
        ("city", "chicgo", "chicago"),
        ("license", "i live in chicago now", "chicago"),
        ("age", "*denver", "denver"),
        ("age", "no denver", "denver"),
    ],
)
def test_a_city_in_any_words_at_any_time(chat, asked, text, city):
    chat.reach(asked)
    chat.say(text)
    assert chat.record.city == city


@pytest.mark.parametrize(
    ("asked", "text", "response"),
    [
        ("license", "what do i still owe you guys", "status_left"),
        ("license", "will a 2012 prius work", "faq_car_rules"),
        ("license", "not interested anymore, got another job", "gave_up"),
        ("license", "I have a new number", "person_requested"),
        ("license", "can i send the photo here?", "may_send_photo"),
        ("license", "can someone call me instead of texting", "person_requested"),
        ("consent", "no worries go ahead", "clarify_consent"),
    ],
)
def test_a_request_is_met(chat, asked, text, response):
    chat.reach(asked)
    assert changed_by(chat, text) == {}
    assert response in chat.said and not chat.outcome.opts_out


def test_a_skipped_step_waits_until_the_driver_comes_back(chat):
    chat.reach("profile_photo")
    assert chat.say("can we skip this one") == ["skipped", "ask_city_test"]
    assert chat.say("passed it")[-2:] == ["status_left", "pause"]
    assert chat.say("hi") == ["ask_profile_photo"]


def test_a_reminder_is_planned_for_the_morning_of_its_day(chat, monkeypatch):
    monkeypatch.setattr("firsttrip.dialogue.conversation.now", lambda: datetime(2027, 1, 5, 18))
    chat.reach("inspection")
    assert chat.say("going friday, remind me saturday")[-1] == "reminder_set"
    assert (chat.answers["inspection"], chat.record.remind_at) == ("no", datetime(2027, 1, 9, 16))


def test_a_promise_moves_the_nudge_to_the_day_after(chat, monkeypatch):
    monkeypatch.setattr("firsttrip.dialogue.conversation.now", lambda: datetime(2027, 1, 5, 18))
    chat.reach("inspection")
    chat.say("i have an appointment on the 20th")
    assert chat.record.remind_at == datetime(2027, 1, 21, 16)


@pytest.mark.parametrize(
    ("city", "asked", "texts", "value"),
    [
        ("denver", "inspection", ["does it cost anything"], "$25"),
        ("denver", "inspection", ["is there a fee"], "$25"),
        ("austin", "license", ["actually im in chicago. what year does my car need to be"], "2014"),
        ("austin", "inspection", ["how much is it", "what about denver"], "$25"),
    ],
)
def test_an_answer_is_for_the_step_and_city_in_hand(chat, city, asked, texts, value):
    chat.reach(asked, city)
    chat.say(*texts)
    (answer,) = [reply for reply in chat.replies if reply.response.startswith("utter_faq")]
    assert value in answer.values.values() and answer.lead != "No."


def test_every_question_that_waited_for_the_city_is_answered(chat):
    chat.say("hi", "how much does it pay and whats the inspection cost")
    assert {"faq_pay", "faq_inspection_cost"} <= {*chat.say("denver")}


def test_an_answer_about_another_city_leads_with_no_yes(chat, understander, monkeypatch):
    variations = understander._project.responses.variations
    monkeypatch.setitem(variations, "utter_faq_phone", [{"text": "Only Denver drivers need a smartphone."}])
    chat.reach("license")
    assert "faq_phone" in chat.say("do i need a smartphone?")
    assert chat.replies[0].lead != "Yes."


def test_skipping_a_rejected_document_does_not_make_it_done(chat):
    chat.reach("insurance")
    chat.store.verify(chat.id, "license", False, "It is blurred.")
    chat.say("", facts=[Skip(1, "skip it", "license")])
    assert chat.record.state(Project.load().settings.steps[3]) == "rejected"


@pytest.mark.parametrize("act", ["later", "give_up"])
def test_a_thumbs_up_after_a_farewell_answers_nothing(chat, act):
    chat.reach("license")
    chat.say("", facts=[Act(1, "", act)])
    assert changed_by(chat, "👍") == {}
    assert chat.outcome.awaits_driver == (act == "later")


def test_a_yes_to_one_citys_age_is_none_to_anothers(chat):
    chat.reach("age")
    facts = [StepAnswer(1, "yes", "age", "yes", True), City(1, "chicago", "chicago")]
    assert (changed_by(chat, "", facts=facts), chat.said[-1]) == ({}, "ask_age")


def test_a_driver_who_gets_no_nudges_is_promised_no_reminder(chat):
    chat.reach(None)
    assert chat.say("", facts=[Act(1, "", "later"), Day(1, "", (now() + timedelta(9)).date().isoformat())]) == [
        "goodbye"
    ]


def test_a_repeated_offer_is_still_the_open_question(chat):
    chat.reach("license")
    chat.say("", facts=[Act(1, "", "maybe_opt_out")])
    assert chat.say("", facts=[Act(1, "", "repeat")]) == ["confirm_opt_out"]


@pytest.mark.parametrize("text", ["skip", "skip it", "Thank you https://t.co/LbuWAFUZSm"])
def test_neither_a_bare_skip_nor_a_link_says_where_a_step_stands(chat, text):
    chat.reach("insurance")
    chat.say(text)
    assert chat.answers.get("insurance") is None


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("no i meant the insurance not the pic", False),
        ("sorry that yes was for the insurance", False),
        ("oh i meant insurance", False),
        ("i was talking bout my insurance", False),
        ("insurance is in too", True),
        ("i meant to say the insurance is uploaded", True),
        ("i meant the photo and the insurance both", True),
    ],
)
def test_a_yes_that_was_meant_for_another_step_stops_counting(chat, text, stands):
    chat.reach("insurance")
    chat.say("not yet", "not yet", "ok put it in now. gonna do the inspection next tues")
    assert chat.answers["profile_photo"] == "yes"
    chat.say(text)
    assert (chat.answers["profile_photo"] == "yes") == stands
