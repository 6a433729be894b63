import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsttrip.errors import InputError
from firsttrip.social import ReplyGenerator, guard
from firsttrip.social.generator import Limits
from firsttrip.social.positivity import cheer
from firsttrip.social.situation import Placement
from firsttrip.social.words import courtesies, opening
from firsttrip.social.writer import Writer
from firsttrip.text.segments import count_segments, is_gsm7
from firsttrip.training import wordings

REQUEST = "Bring your parking permit to Gate 4 by June 3."
NOTED = "Got it, I marked your {step} done."
CHEER = re.compile(r"!|great|happy|glad|awesome|good news", re.I)


def texts(generator, content, politeness=0.95, positivity=0.5, **turn):
    return {generator.reply_in_turn(content, politeness, positivity, Placement(**turn), seed).text for seed in range(3)}


def test_high_politeness_has_one_courtesy_and_low_has_none(generator):
    assert all(len(courtesies(text)) == 1 for text in texts(generator, REQUEST, positivity=0))
    assert all(not courtesies(text) and len(text) < len(REQUEST) + 10 for text in texts(generator, REQUEST, 0.1, 0))


def test_the_sentence_itself_is_rewritten(generator):
    text = generator.reply("You do not need a wetsuit, and we will supply the harpoon.", 0.2, 0).text
    assert "don't need a wetsuit" in text
    assert "harpoon" in text


def test_the_two_controls_are_separate(generator):
    polite, cheerful = generator.reply(REQUEST, 0.95, 0, "which gate"), generator.reply(REQUEST, 0.1, 0.5, "which gate")
    assert polite.politeness > cheerful.politeness
    assert cheer(polite.text) < 0.1 < 0.2 < cheer(cheerful.text)


@pytest.mark.parametrize(
    "content", ["Your license photo was rejected.", "Your check did not clear. Call 555-0100.", "Your car is too old."]
)
def test_no_cheer_about_bad_news(generator, content):
    assert not any(map(CHEER.search, texts(generator, content, message="sent it")))


@pytest.mark.parametrize("turn", [{"sombre": True}, {"message": "my father died, it has been a terrible week"}])
def test_no_cheer_beside_other_bad_news(generator, turn):
    assert not any(map(CHEER.search, texts(generator, REQUEST, **turn)))


def test_a_complaint_gets_sympathy_even_at_low_levels(generator):
    for text in texts(generator, REQUEST, 0.1, 0.5, message="this is ridiculous, ive been waiting for weeks"):
        assert re.match(r"[^.]*(sorry|apolog|frustrat)", text, re.I)
        assert "!" not in text


def test_no_thanks_for_nothing_and_no_greeting(generator):
    assert not any(
        re.search(r"thanks? (you )?for|^h(i|ello|ey)\b", t, re.I) for t in texts(generator, "Gate 4 opens at 9.")
    )


def test_ten_acknowledgements_running_do_not_repeat_themselves(generator):
    sent = [""]
    for step in "abcdefghij":
        turn = Placement("", sent[-1], mood="answered", news="good", template=NOTED, openings=tuple(map(opening, sent)))
        sent.append(generator.reply_in_turn(NOTED.format(step=f"form {step}"), 0.75, 0.25, turn).text)
        assert sent[-1].split()[:1] != sent[-2].split()[:1]
        assert not courtesies(sent[-1]) & courtesies(sent[-2])
    assert max(map([*map(opening, sent)].count, map(opening, sent))) <= 2


def test_only_a_turns_opening_has_a_courtesy(generator):
    assert not any(courtesies(text) or "!" in text for text in texts(generator, REQUEST, opens=False))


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


def test_a_level_out_of_range_or_a_wrong_folder_is_refused(generator, tmp_path):
    with pytest.raises(InputError, match="positivity must be from 0 to 1"):
        generator.reply(REQUEST, 0.5, float("nan"))
    with pytest.raises(InputError, match="not a generator's folder"):
        ReplyGenerator(tmp_path)


def test_a_struck_phrase_is_never_added(generator):
    first = generator.reply(REQUEST, 0.9, 0).text.split()[0]
    assert first not in generator.reply_in_turn(REQUEST, 0.9, 0, Placement(), limits=Limits([first.upper()])).text


def test_the_cache_outlasts_a_restart_and_holds_only_approved_wording(tmp_path, monkeypatch):
    turn, first = Placement("zebra", mood="answered", template=NOTED), ReplyGenerator(cache=tmp_path)
    before = first.reply_in_turn(NOTED.format(step="okapi"), 0.8, 0.15, turn).text
    first.reply("Tell the giraffe to wait.", 0.8, 0.15)
    (file,) = tmp_path.rglob("*.json")
    assert not re.search("zebra|okapi|giraffe", file.read_text())
    monkeypatch.delattr(Writer, "write")
    after = ReplyGenerator(cache=tmp_path).reply_in_turn(NOTED.format(step="lemur"), 0.8, 0.15, turn).text
    assert after == before.replace("okapi", "lemur")


@settings(max_examples=20)
@given(st.sampled_from(wordings.written("dev.jsonl")), st.floats(0, 1), st.floats(0, 1), st.text(max_size=40))
def test_the_content_survives_and_the_message_stays_out(generator, item, politeness, positivity, message):
    text = generator.reply(item.content, politeness, positivity, f"say zebra {message}").text
    assert guard.fault(item.content, text) is None
    assert re.findall(r"\d+", text) == re.findall(r"\d+", item.content)
    assert "zebra" not in text
    assert is_gsm7(text) or not is_gsm7(item.content)
    assert count_segments(text) <= count_segments(item.content) + 1


@settings(max_examples=25)
@given(st.text("Sendit .?!\n{}_/@é1", max_size=30))
def test_any_content_gets_a_reply_that_keeps_its_marks(generator, content):
    text = generator.reply(content, 0.9, 0.4, "done").text
    assert re.findall("[{}_/@é1]", text) == re.findall("[{}_/@é1]", content)


@pytest.mark.slow
def test_tuning_on_a_log_moves_towards_its_agents_wording(firsttrip, generator, write, tmp_path):
    rows = ["driver_id\tsender\ttime\ttext"]
    for number, thing in enumerate(["form", "badge", "photo", "receipt", "permit", "card"] * 8):
        verb = ["send", "bring", "sign", "check"][number % 4]
        rows.append(f"{number}\tdriver\t2026-01-01 09:00\twhat now")
        rows.append(f"{number}\tagent\t2026-01-01 09:01\tHi Sam, would you be so kind as to {verb} your {thing}?")
    process = firsttrip("train", "generator", write("\n".join(rows)), "--output", tmp_path / "tuned")
    assert process.returncode == 0, process.stderr

    def uses(model):
        replies = (model.reply(f"Print your {thing}.", 0.8, 0, "what now") for thing in ("ticket", "label", "map"))
        return sum("so kind" in reply.text for reply in replies)

    assert uses(ReplyGenerator(tmp_path / "tuned")) > uses(generator)


def test_sympathy_is_for_the_complaint_and_not_for_a_harmless_answer(generator):
    for text in texts(generator, "You are paid every Tuesday.", 0.75, 0.25, mood="complained", news="neutral"):
        assert re.match(r"[^.]*(sorry|apolog|frustrat)[^.]*\. You", text, re.I)
