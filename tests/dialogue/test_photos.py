import pytest

from firsttrip.clock import now
from firsttrip.store import inbox, outbox


@pytest.fixture(autouse=True)
def at_the_license(chat):
    chat.reach("license")


def test_a_photo_that_follows_another_is_asked_about(chat):
    chat.say("", photos=["front"])
    assert chat.say("", photos=["back"]) == ["which_photo"]
    assert "registration" not in chat.answers
    chat.say("that was the back of my license")
    assert (chat.photos, chat.answers["license"]) == (["license", "license"], "yes")


def test_a_photo_is_moved_afterwards(chat):
    chat.say("", photos=["a"])
    chat.say("oops that was my insurance")
    assert (chat.photos, chat.answers["license"], chat.answers["insurance"]) == (["insurance"], None, "yes")


def test_a_photo_is_announced(chat):
    assert chat.say("heres my insurance card") == ["send_photo"]
    assert "insurance" not in chat.answers
    chat.say("", photos=["a"])
    assert chat.photos == ["insurance"]


def test_photos_in_a_row_are_named_in_order(chat):
    chat.say("", photos=["a"])
    chat.say("", photos=["b"])
    chat.say("first is license second is registration")
    assert chat.photos == ["license", "registration"]


def test_a_photo_that_nobody_named_is_asked_about_again(chat):
    for photo in "abc":
        chat.say("", photos=[photo])
    assert chat.say("first is license second is registration")[-1] == "which_photo"
    assert chat.photos == ["license", "registration", None]


def test_a_caption_names_the_document(chat):
    assert chat.say("this is my license", photos=["a"]) == ["photo_filed", "ask_registration"]


def test_a_video_is_no_photo(chat):
    assert chat.say("here is my license", other_files=True) == ["need_photo", "ask_license"]
    assert "license" not in chat.answers


def test_a_photo_that_staff_asked_for_is_filed(chat):
    chat.change(handed_over=True)
    with chat.store.transaction() as connection:
        cause = inbox.add(connection, chat.id, chat.id, now(), status="done")
        outbox.add(
            connection, driver_id=chat.id, inbox_id=cause, kind="staff", text="Send your insurance.", status="sent"
        )
    assert chat.say("", photos=["a"]) == []
    assert (chat.photos, chat.answers["insurance"]) == (["insurance"], "yes")
