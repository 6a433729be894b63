import pytest

from firsttrip.training.intents import fit
from firsttrip.understanding.classifier import IntentClassifier


@pytest.mark.parametrize(
    ("text", "statement", "intent"),
    [
        ("yep did it monday. how long does approval take?", "yep did it monday.", "faq_approval_time"),
        ("not yet where do i get it inspected", "not yet", "faq_inspection_where"),
        ("yes but can i use my brothers car", "yes", "faq_other_car"),
        ("when do i get paid? already sent it btw", "already sent it btw", "faq_payday"),
        ("if my car fails the inspection can i try again", "", "faq_inspection_failed"),
    ],
)
def test_a_message_is_taken_apart(clause_reader, text, statement, intent):
    clauses = clause_reader.read(text)
    assert " ".join(clause.text for clause in clauses if clause.may_answer) == statement
    assert [clause.intent for clause in clauses if not clause.may_answer] == [intent]


@pytest.mark.parametrize("text", ["i sent it when i got home", "ill do it tomorrow", "i did the test", "i have it"])
def test_a_plain_answer_stays_whole(clause_reader, text):
    assert [(clause.text, clause.may_answer) for clause in clause_reader.read(text)] == [(text, True)]


def test_a_classifier_of_two_intents_survives_saving(tmp_path):
    fit(["hello", "hi there", "goodbye", "see you"], ["greet", "greet", "bye", "bye"]).save(tmp_path)
    classifier = IntentClassifier.load(tmp_path)
    assert [classifier.guess(text).intent for text in ("hey", "bye now")] == ["greet", "bye"]
