import pytest
from sklearn.metrics import f1_score

from firsttrip.training.question_texts import written
from firsttrip.yesno import rules


@pytest.mark.parametrize(
    ("text", "by_rule", "by_model"),
    [
        ("Did you send it?", True, True),
        ("can i use my wifes car", False, True),
        ("you get my pic", False, True),
        ("so i just wait?", False, True),
        ("its free right", False, True),
        ("Sent it. Is that enough? I am off to work.", False, True),
        ("Can I drive when it snows?", False, True),
        ("Is it Monday or Tuesday?", True, False),
        ("What's the fee going to be?", False, False),
        ("will do", False, False),
        ("did it yesterday", False, False),
        ("??", False, False),
    ],
)
def test_rules_and_detector(detector, text, by_rule, by_model):
    assert rules.is_question_by_words(text) == by_rule
    assert detector.detect(text).yes_no_question == by_model


def test_a_question_at_the_end_of_a_long_text_is_found(detector):
    story = "I drove to the shop and waited there for hours. " * 30
    assert not detector.detect(story).yes_no_question
    assert detector.detect(story + "Can I come back tomorrow?").yes_no_question


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Thanks. Did that help? Let me know.", "Did that help?"),
        ("Are you there? Which city are you in?", None),
        ("Your car passed.", None),
    ],
)
def test_the_question_that_a_reply_would_answer(detector, text, question):
    assert detector.last_question(text) == question


@pytest.mark.parametrize(("act", "asks"), [("qy^d", True), ("^g", True), ("qh", True), ("qw", False), ("sd", False)])
def test_dialogue_acts(act, asks):
    assert rules.is_question_by_act(act) == asks


def test_the_sms_figure_holds(detector):
    texts, true = zip(*written("test"), strict=True)
    assert f1_score(true, [detector.detect(text).yes_no_question for text in texts]) >= 0.93
