import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsttrip import paths
from firsttrip.files.tables import read_table
from firsttrip.sms import keywords
from firsttrip.text.plain import plain
from firsttrip.training.intents import fit, read_examples
from firsttrip.training.turns import TURNS, LabelledTurn, read_flows, read_turns
from firsttrip.understanding import facts
from firsttrip.understanding.classifier import IntentClassifier
from firsttrip.understanding.context import StepInView
from firsttrip.understanding.steps import StepReader
from firsttrip.understanding.thresholds import least_age
from firsttrip.yesno import Reading


def asking(step):
    return LabelledTurn("rides", "", step, (), "", ()).context(read_flows()["rides"])


@pytest.mark.parametrize(
    ("text", "answers", "faq"),
    [
        ("yep did it monday. how long does approval take?", ["yes"], "faq_approval_time"),
        ("not yet where do i get it inspected", ["no"], "faq_inspection_where"),
        ("yes but can i use my brothers car", ["yes"], "faq_other_car"),
        ("when do i get paid? already sent it btw", ["yes"], "faq_payday"),
        ("if my car fails the inspection can i try again", [], "faq_inspection_failed"),
    ],
)
def test_a_message_is_taken_apart(understander, text, answers, faq):
    found = understander.understand(text, asking("registration" if "sent" in text else "inspection"))
    assert [fact.value for fact in found if isinstance(fact, facts.StepAnswer)] == answers
    assert [fact.faq for fact in found if isinstance(fact, facts.Question)] == [faq]
    assert all(fact.words.strip(" .") in text and 0 < fact.confidence <= 1 for fact in found)


def test_the_end_of_a_long_message_is_read(understander):
    text = "we drove up to the lake and the kids played all day long. " * 20 + "anyway i uploaded my insurance."
    found = understander.understand(text, asking("license"))
    assert [(fact.step, fact.value) for fact in found if getattr(fact, "sure", False)] == [("insurance", "yes")]


def test_the_step_that_is_meant_is_found_among_forty(understander):
    context = asking("license")
    others = tuple(StepInView(f"m{n}", f"module {n}", f"Have you finished module {n}?") for n in range(31))
    found = understander.understand("passed the inspection", replace(context, steps=others + context.steps))
    assert [(fact.step, fact.value) for fact in found] == [("inspection", "yes")]


def test_an_adapted_interpreter_decides_the_open_question(understander, monkeypatch):
    class Adapted:
        def interpret(self, question, answer):
            return Reading("no", {"yes": 0.01, "no": 0.98, "middle": 0.01}, True)

    monkeypatch.setattr(understander, "_steps", StepReader(Adapted(), adapted=True))
    (fact,) = understander.understand("its on the red shelf", asking("license"))
    assert (fact.step, fact.value, fact.sure) == ("license", "no", True)


@given(st.text(max_size=60))
@settings(max_examples=40)
def test_any_text_gives_facts_that_survive_json(understander, text):
    found = understander.understand(text, asking("age"))
    assert [facts.from_json(each) for each in json.loads(json.dumps([*map(facts.to_json, found)]))] == found


@pytest.mark.parametrize(
    ("question", "age"),
    [
        ("Are you at least 21 years old?", 21),
        ("Are you eighteen or older?", 18),
        ("Are you over 25?", 25),
        ("Are you under 65 years old?", None),
        ("Is your car less than 15 years old?", None),
        ("Can you lift at least 50 lbs?", None),
    ],
)
def test_the_age_that_a_question_asks_for(question, age):
    assert least_age(question) == age


def test_a_classifier_of_two_intents_survives_saving(tmp_path):
    fit(["hello", "hi there", "goodbye", "see you"], ["greet", "greet", "bye", "bye"]).save(tmp_path)
    classifier = IntentClassifier.load(tmp_path)
    assert [classifier.guess(text).intent for text in ("hey", "bye now")] == ["greet", "bye"]


def test_the_opt_out_figures_hold(understander):
    def acts(text):
        found = understander.understand(text, asking("license"))
        return {"opt_out"} if keywords.stops(text) else {fact.name for fact in found if isinstance(fact, facts.Act)}

    found, trained = {"true": [], "false": []}, set(map(plain, read_examples(paths.DATA)[0]))
    trained |= {plain(turn.text) for file in (TURNS / "train").glob("*.tsv") for turn in read_turns(file)}
    for row in read_table(paths.DATA / "intents" / "opt_out_test.tsv", ["text", "opt_out"]):
        if plain(row["text"]) not in trained:
            found[row["opt_out"].lower()].append(acts(row["text"]))
    assert sum("opt_out" in each for each in found["true"]) >= 0.85 * len(found["true"])
    assert sum(bool(each & {"opt_out", "maybe_opt_out"}) for each in found["true"]) >= 0.9 * len(found["true"])
    assert sum("opt_out" in each for each in found["false"]) <= 3


@pytest.mark.parametrize(
    "text", ["I withdraw my consent. Stop texting me.", "quit texting me and cancel my background check"]
)
def test_an_opt_out_and_a_withdrawal_are_both_found(understander, text):
    assert {fact.name for fact in understander.understand(text, asking("license"))} == {"opt_out", "withdraw"}
