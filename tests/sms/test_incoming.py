import pytest

from firsttrip.clock import now
from firsttrip.sms import parts
from firsttrip.store import inbox, strangers, subscriptions
from firsttrip.store.drivers import changing, load_driver
from firsttrip.store.priorities import LIVE
from firsttrip.store.record import AUTO_REPLY, Answer

LONG = ("i went to the dmv and they said the registration would come in the mail so i waited two weeks " * 2)[:180]


@pytest.mark.parametrize("sender", ["68849", "SUPPORT", "whatsapp:+15125550147", "+2348012345678", "+18765550147"])
def test_a_stranger_is_kept_and_not_enrolled(line, sender):
    line.number = sender
    line.receive("Your code is 1234")
    assert line.contact is None
    assert [(each.sender, each.text) for each in strangers.latest(line.connection, 9)] == [
        (sender, "Your code is 1234")
    ]


@pytest.mark.parametrize(
    "replies",
    [
        ["I'm driving with Focus on, and will see your message later."],
        [f"Thanks for writing. Your ticket is #{number}, made at 10:0{number % 7}." for number in range(4711, 4731)],
        ["Sorry, we are closed for the day.", "Please call our office line instead of texting."],
        ["Away"],
    ],
)
def test_an_auto_reply_gets_at_most_four_answers_and_a_real_text_is_answered_again(line, replies):
    line.queue()
    line.send()
    answered = [line.answer(replies[at % len(replies)]) for at in range(12)]
    assert answered[:3] == [True] * 3 and not any(answered[4:])
    assert [alert.problem for alert in load_driver(line.connection, line.contact.driver_id).alerts] == [AUTO_REPLY]
    assert not subscriptions.is_opted_out(line.connection, line.number)
    assert line.answer("sorry, was on the road. austin")


def test_the_same_answer_to_question_after_question_is_no_robot(line):
    for step in range(9):
        assert line.answer("yes i already did that one")
        with changing(line.connection, line.contact.driver_id) as driver:
            driver.answers.append(Answer(str(step), "yes", now()))


def test_the_same_question_day_after_day_is_no_robot(line):
    for _ in range(6):
        assert line.answer("any news on my application yet")
        line.wait(days=1)


@pytest.mark.parametrize(
    ("texts", "seconds", "whole"),
    [
        ([LONG[:153], LONG[153:]], 7, LONG),
        ([LONG[153:], LONG[:153]], 1, LONG),
        (["(2/2) but not the photo", "(1/2) license is in"], 7, "license is in but not the photo"),
        (["yes", "did it monday"], 2, "yes\ndid it monday"),
    ],
)
def test_a_text_in_parts_is_one_message_with_the_shipped_settings(line, texts, seconds, whole):
    for text in texts:
        line.receive(text)
        line.wait(seconds=seconds)
        assert inbox.ready(line.connection, LIVE, 9) == [] or text == texts[-1]
    line.wait(seconds=10)
    assert [parts.whole_text(line.connection, row) for row in inbox.ready(line.connection, LIVE, 9)] == [whole.strip()]
    assert [row.status for row in line.inbox] == ["done", "pending"]


def test_a_later_text_is_a_message_of_its_own(line):
    for text in ("yes", "what is next"):
        line.receive(text)
        line.wait(seconds=4)
    assert [row.status for row in line.inbox] == ["pending", "pending"]


def test_twilios_word_on_a_custom_keyword_is_honoured(line):
    line.receive("arret", opt_out_type="STOP")
    assert (subscriptions.is_opted_out(line.connection, line.number), line.outbox) == (True, [])
    line.receive("reprendre", opt_out_type="START")
    assert (subscriptions.is_opted_out(line.connection, line.number), line.inbox[0].event) == (
        False,
        {"type": "resumed"},
    )


@pytest.mark.parametrize(("to", "chosen", "answers"), [("68849", None, 3), ("+15125550100", None, 0), ("", True, 3)])
def test_we_answer_help_and_stop_where_twilio_does_not(line, to, chosen, answers):
    line.set(answer_keywords=chosen)
    for keyword in ("HELP", "STOP", "help"):
        line.receive(keyword, to=to)
        line.send()
    expected = ["Reply STOP to opt out", "no more texts", "rates may apply"][:answers]
    assert all(words in text.body for words, text in zip(expected, line.outbox, strict=True))


def test_help_leaves_the_question_open(line):
    line.queue(question="license")
    line.send()
    line.receive("HELP", to="68849")
    assert line.send().question == "license"


def test_yes_lifts_no_block_on_a_toll_free_number(line):
    for text in ("STOP", "YES"):
        line.receive(text, to="+18885550100")
    assert subscriptions.is_opted_out(line.connection, line.number)
