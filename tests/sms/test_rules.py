from datetime import datetime, timedelta

import pytest

from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.sms import claiming, incoming, keywords, nudges, outcomes, outgoing
from firsttrip.sms.joining import Said, as_texts
from firsttrip.sms.quiet_hours import next_waking_time
from firsttrip.store import contacts, inbox, outbox, schema, seen, subscriptions
from firsttrip.store.drivers import changing
from firsttrip.text.phones import normalise_phone

PROJECT = Project.load()
FIRST_TEXT = "Automated text from Juniper Rides. Reply STOP to opt out. Which city will you drive in?"
NIGHT = datetime(2026, 7, 1, 3, 30)  # 22:30 in Austin
MORNING = datetime(2026, 7, 1, 13, 0)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (" Stop\n", "stop"),
        ("Stop.", "stop in words"),
        ("stop please", "stop in words"),
        ("STOP Juniper Rides", "stop in words"),
        ("STOP ~blessed~", "stop in words"),
        ("Stop\nMaria Lopez", "stop in words"),
        ("ALTO", "stop in words"),
        ("Stop. I sent the wrong photo", None),
        ("Stop - I sent the wrong photo", None),
        ("Cancel\nMy Background Check", None),
        ('stop texting me "Automated text from Juniper Rides."', None),
        ("Start.", "start"),
        ("START!", "start"),
        ("Le gustó “Automated text from Juniper Rides. Reply STOP to opt out.”", "reaction"),
        ("Removed 👍 from “Automated text from Juniper Rides. Reply ST…”", "reaction"),
        ("Reacted with a sticker to “Automated text from Juniper Rides. Reply STOP to opt out.”", "reaction"),
        ("my wife says “stop wasting your time”", None),
        ("had to cancel my appointment", None),
        ("ill stop by the dmv tomorrow", None),
        ("i quit my other job", None),
        ("no thanks", None),
        ("i dont agree", None),
        ("Loved “Reply STOP to opt out.”", "reaction"),
        ("Reacted 👍 to “Are you 21?”", "reaction"),
        ("Laughed at an image", "reaction"),
        ("Liked the test, passed it", None),
    ],
)
def test_what_a_text_means(text, meaning):
    assert keywords.meaning(text, "Juniper Rides", [FIRST_TEXT]) == meaning


def test_our_own_words_are_taken_out_of_a_text():
    assert keywords.without_quotations("> Reply STOP to opt out.\ndenver", [FIRST_TEXT]) == "denver"


@pytest.mark.parametrize(("stop", "stays_out"), [("STOP", False), ("stop please", True)])
def test_yes_opts_in_only_where_twilio_says_that_it_does(connection, stop, stays_out):
    for text in (stop, "Yes"):
        incoming.receive(connection, PROJECT, incoming.Text(text, "+15125550147", text, MORNING))
    assert subscriptions.is_opted_out(connection, "+15125550147") == stays_out


def test_a_promised_day_takes_the_place_of_the_usual_wait(connection):
    driver_id, promised = contacts.create(connection, "+15125550147"), MORNING + timedelta(days=9)
    with changing(connection, driver_id) as driver:
        driver.remind_at = promised
    outgoing.add(
        connection,
        PROJECT,
        driver_id,
        inbox.announce(connection, driver_id, "k", {}),
        "reply",
        "Ok.",
        awaits_driver=True,
    )
    outcomes.record(connection, PROJECT, outcomes.Report(1, "SM1", "sent", "", MORNING))
    assert contacts.find(connection, driver_id=driver_id).nudge_at == promised


@pytest.mark.parametrize(
    "typed", ["(512) 555-0147", "512.555.0147", "1-512-555-0147", " +1 512 555 0147", "5125550147.0"]
)
def test_numbers_as_people_type_them(typed):
    assert normalise_phone(typed, "US") == "+15125550147"


@pytest.mark.parametrize("typed", ["", "n/a", "555-0147", "5.12556E+09", "512 555 01477"])
def test_what_is_not_a_whole_number_is_refused(typed):
    with pytest.raises(InputError):
        normalise_phone(typed, "US")


@pytest.mark.parametrize(
    ("phone", "city", "time", "waking"),
    [
        ("+15125550147", "austin", NIGHT, MORNING),
        ("+15125550147", "austin", MORNING, MORNING),
        ("+15125550147", "denver", MORNING, MORNING + timedelta(hours=1)),
        ("+12125550147", None, NIGHT, MORNING - timedelta(hours=1)),
        ("+15125550147", "austin", datetime(2026, 3, 8, 4), datetime(2026, 3, 8, 13)),  # the clocks go forward
    ],
)
def test_quiet_hours_are_the_drivers_own(phone, city, time, waking):
    assert next_waking_time(PROJECT.settings, phone, city, time) == waking


def test_a_nudge_and_a_notice_wait_for_the_morning_and_a_reply_does_not(connection, monkeypatch):
    for module in (contacts, inbox, outbox, outgoing, claiming, nudges):
        monkeypatch.setattr(module, "now", lambda: NIGHT)
    driver = contacts.create(connection, "+15125550147", city="austin")
    connection.execute(schema.contacts.update().values(nudge_at=NIGHT))
    nudges.queue_due(connection, PROJECT)
    assert contacts.find(connection, driver_id=driver).nudge_at == MORNING
    inbox.announce(connection, driver, "key", {"type": "approved"})
    outgoing.add(connection, PROJECT, driver, 1, "notice", "You are approved.")
    assert claiming.claim(connection, PROJECT) is None
    incoming.receive(connection, PROJECT, incoming.Text("SM1", "+15125550147", "any news", NIGHT))
    assert claiming.claim(connection, PROJECT) is None  # it might be an opt-out
    inbox.mark(connection, inbox.find(connection, key="SM1")[0], "done")
    assert claiming.claim(connection, PROJECT).text.text == "You are approved."
    assert contacts.find(connection, driver_id=driver).nudge_at is None


def test_an_older_start_does_not_undo_a_newer_stop(connection):
    for sid, text, time in [("SM2", "STOP", MORNING), ("SM1", "START", NIGHT)]:
        incoming.receive(connection, PROJECT, incoming.Text(sid, "+15125550147", text, time))
    assert subscriptions.is_opted_out(connection, "+15125550147")


def test_rewording_a_whole_turn_costs_at_most_one_segment():
    part = Said("utter_a", "a" * 140, "a" * 50, {"source": "model"})
    (joined,) = as_texts([part] * 3)
    assert (len(joined.text), [each["source"] for each in joined.wording]) == (242, ["model", "approved", "approved"])


@pytest.mark.parametrize(
    ("status", "more_coming"),
    [("queued", True), ("sending", True), ("unknown", True), ("failed", False), ("cancelled", False)],
)
def test_a_reply_is_on_its_way_until_its_send_has_ended(connection, status, more_coming):
    driver = contacts.create(connection, "+15125550147")
    for question, columns in [("license", {"status": "sent", "sent_at": NIGHT}), ("registration", {"status": status})]:
        inbox_id = inbox.announce(connection, driver, question, {"type": "nudge"})
        outgoing.add(connection, PROJECT, driver, inbox_id, "reply", "Done?", question=question, **columns)
    shown = seen.by_sms(connection, driver, MORNING, 0)
    assert (shown.question, shown.more_coming) == ("license", more_coming)


@pytest.mark.parametrize(("seconds", "question"), [(3, None), (4, "license")])
def test_a_text_that_comes_too_soon_has_not_seen_the_question(connection, seconds, question):
    driver = contacts.create(connection, "+15125550147")
    inbox_id = inbox.announce(connection, driver, "key", {"type": "nudge"})
    outgoing.add(
        connection, PROJECT, driver, inbox_id, "reply", "Done?", question="license", status="sent", sent_at=NIGHT
    )
    shown = seen.by_sms(connection, driver, NIGHT + timedelta(seconds=seconds), reading_seconds=4)
    assert (shown.question, shown.more_coming) == (question, False)
