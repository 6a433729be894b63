import uuid

import pytest

from firsttrip.clock import now
from firsttrip.desk import corrections, decisions, previews, trail
from firsttrip.desk.accounts import SHARED
from firsttrip.errors import Conflict, InputError
from firsttrip.project.project import Project
from firsttrip.sms import outgoing
from firsttrip.store import audit, contacts, inbox, outbox, queue, turns
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.record import BY_PHOTO, Answer, Photo

PROJECT = Project.load()
STEPS = {step.id: step for step in PROJECT.settings.steps}


class Case:
    def __init__(self, connection, phone="+15125550147"):
        self.connection, self.id = connection, contacts.create(connection, phone, city="austin")

    def send_photo(self):
        with changing(self.connection, self.id) as driver:
            driver.photos.append(Photo(uuid.uuid4().hex, now(), "license"))
            driver.answers.append(Answer("license", "yes", now(), BY_PHOTO))

    def decide(self, kind, photo=None, step="license"):
        wanted = decisions.Decision(type=kind, step=step, reason="Blurred", photo=photo, **self._asked())
        decisions.decide(self.connection, PROJECT, self.id, wanted)

    def undo(self, **which):
        decisions.undo(self.connection, PROJECT, self.id, decisions.Undoing(**which, **self._asked()))

    def queue_its_text(self, status):
        inbox.mark(self.connection, notice := inbox.find(self.connection, driver_id=self.id)[0], "done")
        outgoing.add(self.connection, PROJECT, self.id, notice.id, "notice", "Verified.")
        outbox.update(self.connection, {"status": status}, inbox_id=notice.id)

    def state(self, step="license"):
        return load_driver(self.connection, self.id).state(STEPS[step])

    def _asked(self):
        return {"id": uuid.uuid4().hex, "photos": len(load_driver(self.connection, self.id).photos)}


@pytest.fixture
def case(connection):
    return Case(connection)


@pytest.mark.parametrize("status", ["queued", "failed"])
@pytest.mark.parametrize("overturn", [lambda c: c.decide("document_rejected"), lambda c: c.undo(step="license")])
def test_the_text_of_an_overturned_decision_can_no_longer_go_out(case, status, overturn):
    case.decide("document_approved")
    case.queue_its_text(status)
    overturn(case)
    assert [text.status for text in outbox.find(case.connection, driver_id=case.id)] == ["cancelled"]


def test_a_step_with_only_a_rejected_photo_is_not_done(case):
    case.send_photo(), case.send_photo()
    case.decide("document_rejected", 0)
    assert case.state() == "yes"
    case.decide("photo_dismissed", 1)
    assert case.state() == "unanswered"


def test_an_old_approval_does_not_shield_a_new_photos_rejection(case):
    case.send_photo()
    case.decide("document_approved", 0)
    case.decide("document_rejected")
    case.send_photo()
    case.decide("document_rejected", 1)
    assert case.state() == "rejected"


@pytest.mark.parametrize(("kind", "step"), [("photo_dismissed", "license"), ("document_approved", "insurance")])
def test_undoing_puts_a_moved_photo_back(case, kind, step):
    case.send_photo()
    case.decide(kind, 0, step)
    case.undo(photo=0)
    photo = load_driver(case.connection, case.id).photos[0]
    assert (photo.step, photo.reviewed, case.state(), case.state("insurance")) == (
        "license",
        False,
        "yes",
        "unanswered",
    )


def test_a_step_stays_approved_until_its_last_approved_photo_is_undone(case):
    case.send_photo(), case.send_photo()
    case.decide("document_approved", 0), case.decide("document_approved", 1)
    case.undo(photo=0)
    assert case.state() == "verified"
    case.undo(photo=1)
    assert case.state() == "yes"


@pytest.mark.parametrize("given", [True, False])
def test_staff_can_take_back_their_own_slip_about_consent_but_cannot_give_it(case, given):
    def play(driver):
        driver.answers += [Answer("consent", "yes", driver.created_at, "Authorize?", "ok")] * given
        driver.last_turn_at = driver.created_at
        reading = turns.KeptReading("Authorize?", "ok", "yes", {"yes": 1.0}, True, "consent", acted=given)
        return turns.Outcome([], None, None, False, True, False, [reading], None, None)

    def label(label):
        return corrections.Correction(message_id="1", position=0, label=label)

    turns.take(case.connection, case.id, "1", "ok", play)
    assert "don't consent" in previews.of_correction(case.connection, PROJECT, case.id, label("no")).text
    assert case.state("consent") == ("yes" if given else "unanswered")
    corrections.correct(case.connection, PROJECT, case.id, label("no"))
    if given:
        corrections.correct(case.connection, PROJECT, case.id, label("yes"))
    else:
        with pytest.raises(InputError, match="Only the driver"):
            corrections.correct(case.connection, PROJECT, case.id, label("yes"))
    assert case.state("consent") == ("yes" if given else "no")


def test_people_who_share_the_token_do_not_overwrite_each_other(case):
    audit.add(case.connection, SHARED, "rejected", case.id, "approval")
    trail.require_unchanged(case.connection, case.id, SHARED, trail.version(case.connection, case.id))
    with pytest.raises(Conflict):
        trail.require_unchanged(case.connection, case.id, SHARED, 0)


def test_a_driver_who_was_taken_over_and_writes_again_heads_the_queue(connection, case):
    case.send_photo()
    later = Case(connection, "+15125550148")
    with changing(connection, later.id) as driver:
        driver.handed_over = True
    for each in (case, later):
        contacts.update(connection, each.id, unread_since=now())
    _, waiting = queue.page(connection, PROJECT.settings, queue.Filters(), 0, 10)
    assert [each.driver_id for each in waiting] == [later.id, case.id]
