from datetime import timedelta

import pytest
from sqlalchemy import text

from firsttrip.clock import now
from firsttrip.desk import actions, decisions, lists
from firsttrip.errors import Conflict
from firsttrip.project.project import Project
from firsttrip.sms import outgoing
from firsttrip.store import IntegrityError, audit, contacts, funnel, inbox, outbox, queue, whole_records
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.record import Answer
from firsttrip.web import branding, history

PROJECT = Project.load()


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *(
            (typed, ["José Luis O'Brien-Søren"])
            for typed in ("jose", "O’Brien", "jose obrien", "soren, JOSÉ", "o brien")
        ),
        *((typed, ["José Luis O'Brien-Søren"]) for typed in ("(512) 555-0147", "+1 512.555.0147", "jose 0147", "512")),
        *((typed, [None]) for typed in ("Web visitor 512abc", "web visitor", "512abc")),
        *((typed, []) for typed in ("%", "jose 0148", "\0")),
    ],
)
def test_search_forgives(connection, typed, found):
    contacts.create(connection, "+15125550147", "José Luis O'Brien-Søren")
    contacts.create(connection, None, driver_id="512abcdef")
    page = lists.matching(connection, PROJECT.settings, typed, 0)
    assert (page.total, [row.name for row in page.rows]) == (len(found), found)


def test_the_queue_has_the_unread_first_then_the_longest_waiting_and_filters(connection):
    for name, hours, city in [("new", 1, "austin"), ("old", 9, "denver"), ("unread", 0, "austin")]:
        with changing(connection, contacts.create(connection, None, name, city, name)) as driver:
            driver.person_requested_at, driver.handed_over = now() - timedelta(hours=hours), name == "unread"
    contacts.mark_unread(connection, "unread")
    contacts.update(connection, "old", assignee="rey")

    def names(**filters):
        return [row.name for row in lists.waiting(connection, PROJECT.settings, queue.Filters(**filters), 0).rows]

    assert names() == ["unread", "old", "new"]
    assert [names(city="denver"), names(assignee="rey"), names(kind="taken over")] == [["old"], ["old"], ["unread"]]
    assert names(assignee=queue.NOBODY) == ["unread", "new"]


def test_an_approval_during_a_take_over_moves_the_funnel_and_is_told_once(connection):
    driver_id = contacts.create(connection, None, city="austin")
    with changing(connection, driver_id) as driver:
        driver.answers += [Answer(step.id, "yes", now()) for step in PROJECT.settings.steps[:-2]]
        driver.stage, driver.stage_since = "approval", now()
    actions.take_over(connection, PROJECT, driver_id)
    decisions.decide(connection, PROJECT, driver_id, decisions.Decision(id="1", type="approved", photos=0))
    with pytest.raises(Conflict):
        decisions.decide(connection, PROJECT, driver_id, decisions.Decision(id="2", type="approved", photos=0))
    assert [stage.name for stage in funnel.funnel(connection, PROJECT.settings) if stage.drivers] == ["first trip"]
    assert [each.problem for each in queue.problems(connection, PROJECT.settings)] == ["taken over"]
    actions.hand_back(connection, PROJECT, driver_id)
    resumed, approved = (row.event for row in inbox.find(connection, status="pending"))
    assert (approved["type"], resumed) == ("approved", {"type": "resumed", "after_events": True})

    decisions.undo(connection, PROJECT, driver_id, decisions.Undoing(id="3", step="approval", photos=0))
    assert [row.event for row in inbox.find(connection, status="pending")] == [resumed]
    assert load_driver(connection, driver_id).stage == "approval"


def test_texts_that_wait_stand_last_in_the_order_in_which_they_will_go(connection):
    driver_id = contacts.create(connection, "+15125550147")
    for words in ("first", "second"):
        outgoing.add(connection, PROJECT, driver_id, inbox.announce(connection, driver_id, words, {}), "notice", words)
    outbox.update(connection, {"due_at": now() + timedelta(hours=9)}, text="first")
    shown = history.messages(connection, load_driver(connection, driver_id), unsent_too=True)
    assert [message.text for message in shown] == ["first", "second"]


@pytest.mark.parametrize("edit", ["DELETE FROM audit", "UPDATE audit SET who = 'rey'", "UPDATE audit SET detail = 'x'"])
def test_the_trail_cannot_be_edited_but_a_driver_is_erased_from_it(connection, edit):
    audit.add(connection, "ada", "wrote to the driver", driver_id := contacts.create(connection, None), "Hello Sam")
    with pytest.raises(IntegrityError, match="cannot be edited"):
        connection.execute(text(edit))
    whole_records.erase(connection, driver_id, None)
    assert [[*row.values()][1:] for row in audit.rows(connection)] == [["ada", "wrote to the driver", "", ""]]


@pytest.mark.parametrize("colour", ["#ffdd00", "#14614f", "#777777", "#ff00bf"])
def test_text_is_readable_on_any_colour_of_the_operators(colour):
    on_brand = branding.stylesheet(colour).split("--on-brand: ")[1][:7]
    assert branding.contrast(colour, on_brand) >= 4.5
