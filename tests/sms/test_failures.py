import time
from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.sms import failures, outcomes, pausing
from firsttrip.sms.account import Account, public_url
from firsttrip.sms.joining import Said, as_texts
from firsttrip.sms.pacing import Pace
from firsttrip.sms.twilio import created_at
from firsttrip.store import contacts, outbox
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.priorities import BULK, EVENT, LIVE
from firsttrip.store.record import Answer

ACCOUNT = {"TWILIO_ACCOUNT_SID": "AC1", "TWILIO_AUTH_TOKEN": "token", "TWILIO_NUMBER": "+15125550100"}


@pytest.mark.parametrize("error", [20003, 21608, 21609, 21611, failures.NO_CONNECTION])
def test_an_account_fault_pauses_all_sending_and_loses_nothing(line, other, error):
    line.queue()
    other.queue()
    line.send(error)
    assert (line.send(), pausing.fault(line.connection).error) == (None, str(error))
    line.wait(seconds=119)
    assert [line.send().status for _ in range(2)] == ["sent", "sent"]
    assert pausing.fault(line.connection) is None


def test_during_a_pause_one_text_is_tried_now_and_then(line, other):
    line.queue()
    other.queue()
    tried = []
    for second in range(600):
        line.wait(seconds=1)
        tried += [second] if line.send(21611) else []
    gaps = [later - earlier for earlier, later in pairwise(tried)]
    assert (min(gaps), max(gaps)) == (5, 60)


def test_a_fault_that_comes_in_a_report_queues_the_text_again_once(line, monkeypatch):
    monkeypatch.setenv("FIRSTTRIP_PUBLIC_URL", "https://drivers.example.com")
    line.queue()
    line.report(first := line.send(), "undelivered", 30034)
    assert (line.outbox[0].status, line.contact.nudge_at, line.send()) == ("queued", None, None)
    line.wait(seconds=60)
    second = line.send()
    line.report(first, "undelivered", 30034)
    assert pausing.fault(line.connection)  # until no report has come for a while
    line.wait(seconds=20)
    assert (line.outbox[0].status, line.outbox[0].sid, pausing.fault(line.connection)) == ("sent", second.sid, None)


def test_one_number_that_a_trial_account_cannot_text_holds_up_no_other(line, other):
    line.queue()
    other.queue(priority=BULK)
    line.send(21608)
    line.wait(seconds=6)
    assert line.send().driver_id == other.contact.driver_id


def test_a_reply_that_a_pause_has_held_until_night_waits_for_the_morning(line):
    line.queue()
    line.send(21611)
    line.wait(hours=12)
    assert (line.send(), line.outbox[0].due_at) == (None, datetime(2026, 6, 2, 13))
    line.answer("hello?")
    assert line.outbox[0].status == "sent"


@pytest.mark.parametrize(("error", "is_nudged"), [(30003, True), (30008, True), (39999, True), (30005, False)])
def test_nudges_end_only_when_the_number_can_never_be_reached(line, error, is_nudged):
    line.queue()
    line.report(line.send(), "undelivered", error)
    assert (line.outbox[0].status, bool(line.contact.nudge_at)) == ("failed", is_nudged)


def test_a_failed_text_can_be_sent_again_but_not_twice_or_after_an_opt_out(line):
    line.queue()
    line.report(line.send(), "undelivered", 30003)
    (failed,) = outbox.failed_last_texts(line.connection)
    outcomes.resend(line.connection, failed)
    with pytest.raises(InputError, match="queued again already"):
        outcomes.resend(line.connection, failed)
    line.report(line.send(), "undelivered", 30003)
    contacts.opt_out(line.connection, line.contact, now())
    with pytest.raises(InputError, match="opted out"):
        outcomes.resend(line.connection, line.outbox[0])


def test_a_number_gets_only_so_many_texts_in_a_day(line):
    line.set(most_per_day=2)
    for _ in range(3):
        line.queue()
        line.send()
    line.wait(hours=25)
    line.queue()
    line.send()
    assert [text.error or text.status for text in line.outbox] == ["sent", "sent", "daily cap", "sent"]


@pytest.mark.parametrize(
    ("seen_before", "error", "consent"), [(False, 30003, None), (True, 30003, "yes"), (False, 30034, None)]
)
def test_consent_lapses_when_its_only_disclosure_is_reported_undelivered(line, seen_before, error, consent):
    for _ in range(1 + seen_before):
        line.queue("Disclosure.", discloses=True)
        disclosure = line.send()
    with changing(line.connection, disclosure.driver_id) as driver:
        driver.answers.append(Answer("consent", "yes", now()))
    line.report(disclosure, "undelivered", error)
    assert load_driver(line.connection, driver.id).answer("consent").value == consent
    assert [row.event for row in line.inbox] == ([] if seen_before or error == 30034 else [{"type": "disclose_again"}])


def test_a_long_disclosure_goes_whole_and_alone_and_nothing_is_dropped():
    texts = {"noted": "Noted.", "faq": "word " * 400, "disclosure": "d" * 1590, "ask_consent": "Do you agree?"}
    joined = as_texts([Said(f"utter_{name}", text, text, {}) for name, text in texts.items()])
    assert " ".join(each.text for each in joined).split() == " ".join(texts.values()).split()
    assert [each.text for each in joined if each.discloses] == [texts["disclosure"]]
    assert max(len(each.text) for each in joined) <= 1600


def test_a_live_reply_does_not_wait_for_an_imports_segments():
    (pace := Pace(1)).spend(BULK, 3, 100)
    assert (pace.allowed(100.5), pace.until_more(100.5)) == ([LIVE, EVENT], 2.5)
    pace.spend(LIVE, 2, 100.5)
    assert [pace.allowed(time) for time in (102, 104, 105)] == [[], [LIVE, EVENT], [LIVE, EVENT, BULK]]


@given(st.lists(st.tuples(st.sampled_from([LIVE, EVENT, BULK]), st.integers(1, 4)), max_size=300))
def test_no_mix_of_texts_gets_ahead_of_the_rate_by_more_than_one_of_each_kind(wanted):
    pace, sent = Pace(2), 0
    for tick, (priority, segments) in enumerate(wanted):
        if priority in pace.allowed(tick / 10):
            pace.spend(priority, segments, tick / 10)
            sent += segments
    assert sent <= 2 * len(wanted) / 10 + 3 * 4 + 4


@pytest.mark.parametrize("zone", ["-0000", "+0000"])
def test_twilios_dates_are_in_utc_wherever_we_run(monkeypatch, zone):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        read = created_at({"date_created": f"Mon, 01 Jun 2026 17:00:00 {zone}"})
    time.tzset()
    assert read == datetime(2026, 6, 1, 17)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"TWILIO_NUMBER": "15125550100"}, "a plus and digits"),
        ({"TWILIO_NUMBER": ""}, "needs TWILIO_NUMBER"),
        ({"TWILIO_API_KEY": "SK1"}, "needs TWILIO_API_SECRET"),
        ({"TWILIO_ACCOUNT_SID": "SK1"}, "starts with AC"),
        ({"TWILIO_MESSAGING_SERVICE_SID": "+15125550100"}, "start with MG"),
        ({"FIRSTTRIP_PUBLIC_URL": "drivers.example.com"}, "with its scheme"),
        ({"FIRSTTRIP_PUBLIC_URL": "https://example.com:port"}, "with its scheme"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(monkeypatch, changes, cause):
    for name, value in (ACCOUNT | changes).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause):
        Account.from_environment(), public_url()
