import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsttrip.errors import InputError
from firsttrip.social import ReplyGenerator
from firsttrip.social.positivity import cheer
from firsttrip.social.situation import Placement
from firsttrip.text.segments import count_segments, is_gsm7
from firsttrip.training import wordings
from firsttrip.training.corpora.dialogue import Exchange

REQUEST = "Bring your parking permit to Gate 4 by June 3."


def texts(generator, content, politeness=0.95, positivity=0.5, **turn):
    return {generator.reply_in_turn(content, politeness, positivity, Placement(**turn), seed).text for seed in range(8)}


def test_the_request_itself_is_reworded(generator):
    assert any("bring your parking permit" in text for text in texts(generator, REQUEST, positivity=0))
    assert all("Bring your parking permit" in text for text in texts(generator, REQUEST, 0.1, 0))


def test_the_two_controls_are_separate(generator):
    polite, cheerful = generator.reply(REQUEST, 0.95, 0, "which gate"), generator.reply(REQUEST, 0.1, 0.5, "which gate")
    assert polite.politeness > cheerful.politeness
    assert cheer(polite.text) < 0.1 < 0.25 < cheer(cheerful.text)


@pytest.mark.parametrize(
    "content", ["Your license photo was rejected.", "Your check did not clear. Call 555-0100.", "Your car is too old."]
)
def test_no_cheer_about_bad_news(generator, content):
    assert not any(
        re.search(r"!|great|happy|glad", text, re.I) for text in texts(generator, content, message="sent it")
    )


def test_a_complaint_gets_sympathy_even_at_low_levels(generator):
    for text in texts(generator, REQUEST, 0.1, 0.5, message="this is ridiculous, ive been waiting for weeks"):
        assert re.match(r"[^.]*(sorry|apolog|frustrat|hear you)", text, re.I)
        assert "!" not in text


def test_no_thanks_for_nothing_and_no_greeting(generator):
    assert not any(re.search(r"thank|^h(i|ello|ey)\b", text, re.I) for text in texts(generator, "Gate 4 opens at 9."))


def test_no_flourish_twice_running(generator):
    first = generator.reply(REQUEST, 0.9, 0.4, "all done").text
    opening = re.match(r"[^.!]*", first)[0]
    assert not any(opening in text for text in texts(generator, REQUEST, 0.9, 0.4, message="all done", previous=first))


def test_a_turn_with_a_question_gains_no_second_one(generator):
    assert not any("?" in text for text in texts(generator, REQUEST, asks=True))


def test_the_same_input_and_seed_give_the_same_text(generator):
    assert generator.reply(REQUEST, 0.9, 0.3, "ok", seed=3) == ReplyGenerator().reply(REQUEST, 0.9, 0.3, "ok", seed=3)


@pytest.mark.parametrize(
    "content", ["", "   ", "12345", "请上传您的驾照。", "Go. " * 500], ids=lambda text: ascii(text[:6])
)
def test_what_cannot_be_worded_goes_out_as_approved(generator, content):
    reply = generator.reply(content, 0.9, 0.4)
    assert (reply.text, reply.source) == (content, "approved")


def test_a_level_out_of_range_is_refused(generator):
    with pytest.raises(InputError, match="positivity must be from 0 to 1"):
        generator.reply(REQUEST, 0.5, float("nan"))


@settings(max_examples=60)
@given(st.sampled_from(wordings.written("dev.jsonl")), st.floats(0, 1), st.floats(0, 1), st.text(max_size=40))
def test_the_content_survives_and_the_message_stays_out(generator, item, politeness, positivity, message):
    content = " ".join(item.sentences)
    text = generator.reply(content, politeness, positivity, f"say zebra {message}").text
    assert all(sentence[1:].rstrip(".?!") in text for sentence in item.sentences)
    assert "zebra" not in text
    assert is_gsm7(text) == is_gsm7(content)
    assert count_segments(text) <= count_segments(content) + 1


@given(st.text("Sendit .?!\n{}_/@é", max_size=30))
def test_any_content_gets_a_reply_that_keeps_its_letters(generator, content):
    letters = iter(generator.reply(content, 0.9, 0.4, "done").text.lower())
    assert all(letter in letters for letter in content.lower() if letter.isalpha())


def test_social_wording_is_stripped_from_a_real_reply():
    (item,) = wordings.stripped([Exchange("1", "hi", "Hi Sam, Great! Could you please send your ID? It is free.")])
    assert item.sentences == ("Send your ID.", "It is free.")
    assert item.wordings == ("Great! Could you please _? _.",)


@pytest.mark.slow
def test_tuning_on_a_log_moves_towards_its_agents_wording(firsttrip, generator, write, tmp_path):
    rows = ["driver_id\tsender\ttime\ttext"]
    for number in range(48):
        rows.append(f"{number}\tdriver\t2026-01-01 09:00\twhat now")
        rows.append(f"{number}\tagent\t2026-01-01 09:01\tWould you be so kind as to send form {number}?")
    process = firsttrip("train", "generator", write("\n".join(rows)), "--output", tmp_path / "tuned")
    assert process.returncode == 0, process.stderr

    def uses(model):
        replies = (model.reply(f"Send page {n}.", level / 10, 0, "what now") for n in range(6) for level in range(5, 9))
        return sum("so kind" in reply.text for reply in replies)

    assert uses(ReplyGenerator(tmp_path / "tuned")) > uses(generator)


def test_a_reused_wording_does_not_depend_on_who_asked_first(generator):
    def word(each, message):
        return each.reply_in_turn("Upload your insurance.", 0.9, 0.5, Placement(message, opens=False)).text

    messages = ["sent it monday", "this is ridiculous, i sent it three times", "done", "how long is the test"]
    fresh = ReplyGenerator()
    assert [word(generator, each) for each in messages] == [word(fresh, each) for each in reversed(messages)][::-1]
