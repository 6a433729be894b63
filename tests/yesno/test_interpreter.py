import pytest

from firsttrip.training import metrics
from firsttrip.training.corpora import circa
from firsttrip.training.pairs import held_out, written_for_training

CASES = [
    ("Had your car inspected?", "going tomorrow", "no"),
    ("Can you come in this week?", "going tomorrow", "yes"),
    ("Have you uploaded your insurance?", "no problem, sent it monday", "yes"),
    ("Have you uploaded your insurance?", "yeah i still need to", "no"),
    ("Have you uploaded your insurance?", "i'd have to check", "middle"),
    ("Are you at least 21 years old?", "i'm 20", "no"),
    ("Are you at least 21 years old?", "just turned 21", "yes"),
    ("Are you at least 23 years old?", "i'm 22", "no"),
    ("Is your car a 2012 or newer?", "it's a 2009 corolla", "no"),
    ("Would you like a reminder?", "I'm good, thanks", "no"),
]


@pytest.mark.parametrize(("question", "answer", "label"), CASES)
def test_readings(interpreter, question, answer, label):
    reading = interpreter.interpret(question, answer)
    assert (reading.label, reading.confident) == (label, label != "middle")


@pytest.mark.parametrize(
    "change",
    [str.upper, str.title, "{}!!".format, "{}...".format, "Hi there, {}".format, "Good morning! {}".format],
)
def test_letter_case_punctuation_and_a_greeting_do_not_change_the_label(interpreter, change):
    for pair in held_out("dev")[::10]:
        changed = interpreter.interpret(pair.question.lower().rstrip("?"), change(pair.answer).replace("'", "’"))
        assert changed.label == interpreter.interpret(pair.question, pair.answer).label


@pytest.mark.parametrize(
    "answer", ["", "👍", "?!", "yes i did " * 500 + "not"], ids=["empty", "emoji", "marks", "long"]
)
def test_what_was_not_read_whole_is_never_confident(interpreter, answer):
    assert not interpreter.interpret("Have you uploaded your license?", answer).confident


def test_the_onboarding_figures_hold(interpreter):
    pairs = held_out("test")
    true, readings = [pair.label for pair in pairs], [interpreter.interpret(p.question, p.answer) for p in pairs]
    scores = metrics.score(true, [reading.label for reading in readings])
    wrong, covered = metrics.confidence(true, readings)
    assert scores.accuracy.value >= 0.90
    assert scores.macro_f1.value >= 0.85
    assert wrong.value <= 0.03
    assert covered.value >= 0.75


def test_the_circa_figure_holds(interpreter, corpora):
    pairs = circa.read(corpora).test[::4]
    predicted = [interpreter.interpret(pair.question, pair.answer).label for pair in pairs]
    assert metrics.weighted_f1([pair.label for pair in pairs], predicted) >= 0.91


def test_training_pairs_are_many_and_apart_from_the_held_out_ones():
    training = written_for_training()
    assert len(training) >= 6000
    assert not {pair.plain for pair in training} & {pair.plain for pair in held_out("dev") + held_out("test")}
