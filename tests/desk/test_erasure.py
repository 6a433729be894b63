import hashlib
from datetime import timedelta

import pytest
from sqlalchemy import select

from firsttrip.clock import epoch_seconds, now
from firsttrip.desk import company, erasure
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.sms import incoming
from firsttrip.store import contacts, inbox, outbox, schema, strangers, subscriptions, trackers, turns
from firsttrip.store.database import Store
from firsttrip.store.record import Answer, Photo
from firsttrip.web import chat, uploads, visitors

PROJECT, NUMBER = Project.load(), "+15125550147"
PLAIN = hashlib.sha256(NUMBER.encode()).hexdigest()


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTTRIP_HOME", str(tmp_path))
    return Store()


def receive(store, sender, text):
    with store.transaction() as connection:
        incoming.receive(connection, PROJECT, incoming.Text(text, sender, text, now()))


def stored(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_a_forgotten_drivers_opt_out_holds_under_a_keyed_hash(store, tmp_path):
    receive(store, NUMBER, "STOP")
    erasure.forget(store, NUMBER, "US")
    assert PLAIN.encode() not in stored(tmp_path)
    with store.transaction() as connection:
        assert company.enrol(connection, PROJECT.settings, company.Enrolment(phone=NUMBER)).result == "opted out"
    receive(store, NUMBER, "START")
    with store.reading() as connection:
        assert not subscriptions.is_opted_out(connection, NUMBER)


def test_a_plain_hash_from_before_is_honoured_and_keyed(store):
    with store.transaction() as connection:
        connection.execute(schema.subscriptions.insert(), {"phone_hash": PLAIN, "opted_out": True, "changed_at": now()})
        assert subscriptions.is_opted_out(connection, NUMBER)
        subscriptions.hide_forgotten(connection)
        assert subscriptions.is_opted_out(connection, NUMBER)
        assert connection.scalar(select(schema.subscriptions.c.phone_hash)) != PLAIN


def test_a_lost_key_is_noticed(store, tmp_path):
    receive(store, NUMBER, "STOP")
    erasure.forget(store, NUMBER, "US")
    (tmp_path / "signing.key").unlink()
    with pytest.raises(InputError, match="another key"), store.reading() as connection:
        subscriptions.require_key(connection)


@pytest.mark.parametrize("sender", ["68849", "SUPPORT", "whatsapp:+15125550147"])
def test_any_sender_can_be_forgotten_enrolled_or_not(store, sender):
    receive(store, sender, "hello")
    with store.transaction() as connection:
        contacts.create(connection, sender)
    erasure.forget(store, sender, "US")
    with store.reading() as connection:
        assert (strangers.latest(connection, 9), contacts.find(connection, phone=sender)) == ([], None)
    with pytest.raises(InputError, match="No driver"):
        erasure.forget(store, sender, "US")


def test_old_messages_and_photos_are_erased_and_the_record_stays(store, tmp_path, monkeypatch):
    def converse(words, time):
        photo = uploads.keep(driver_id, words, f"%PDF-{words}".encode())

        def play(driver):
            driver.answers += [Answer("license", "yes", time, "", words), Answer("consent", "yes", time, "", "i agree")]
            driver.photos.append(Photo(photo["url"], time))
            return turns.Outcome([], None, None, False, False, False, [], None, None)

        monkeypatch.setattr(turns, "now", lambda: time)
        cause = inbox.add(connection, driver_id, str(time), time, text=words, media=[photo], status="done")
        outbox.add(connection, driver_id, inbox_id=cause, kind="reply", text=words, body=words, status="sent")
        turns.take(connection, driver_id, str(time), words, play)
        strangers.keep(connection, strangers.StrangersText("68849", time, words))
        return {"event": "user", "timestamp": epoch_seconds(time), "text": words}

    with store.transaction() as connection:
        driver_id = contacts.create(connection, NUMBER)
        events = [converse("quokka", now() - timedelta(days=31)), converse("wombat", now() - timedelta(days=29))]
        trackers.save(connection, driver_id, events)
    erasure.erase_old(store, PROJECT.settings.copy(update={"erase_after_days": 30}))
    driver = store.driver(driver_id)
    assert (b"quokka" in stored(tmp_path), b"%PDF-wombat" in stored(tmp_path), len(driver.photos)) == (False, True, 1)
    assert [(answer.value, answer.text) for answer in driver.answers[:2]] == [("yes", ""), ("yes", "i agree")]


def test_forgetting_from_another_home_leaves_the_opt_out_where_serve_finds_it(store, tmp_path, monkeypatch):
    receive(store, NUMBER, "STOP")
    with store.transaction() as connection:
        subscriptions.serve_with_this_key(connection)
    with monkeypatch.context() as patch:
        patch.setenv("FIRSTTRIP_HOME", str(tmp_path / "other"))
        erasure.forget(store, NUMBER, "US")
    with store.transaction() as connection:
        subscriptions.serve_with_this_key(connection)
        assert subscriptions.is_opted_out(connection, NUMBER)


def test_a_signed_in_visitor_is_forgotten_by_the_companys_id(tmp_path):
    store = Store(f"sqlite:///{tmp_path / 'visitors.db'}")
    with store.transaction() as connection:
        chat.receive(connection, Project.load(), visitors.own_id("user-7"), chat.Sent(id="1", text="hi"), [])
    erasure.forget(store, "user-7", "US")
    assert store.driver(visitors.own_id("user-7")) is None
