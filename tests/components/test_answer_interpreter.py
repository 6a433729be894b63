"""The reusable components' choices, without a running Rasa."""

import pytest
from firsttrip.components import AnswerInterpreter, QuestionDetector
from rasa.shared.core.events import BotUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

pytestmark = pytest.mark.slow


def intent_after(asked, text, intent, **config):
    reader = AnswerInterpreter(AnswerInterpreter.get_default_config() | config, None, None)
    reader._examples = {"stop": ["i want to cancel", "forget it"]}
    messages = [Message({"text": text, "intent": {"name": intent, "confidence": 0.9}})]
    tracker = DialogueStateTracker.from_events("user", [asked])
    messages = QuestionDetector(QuestionDetector.get_default_config()).process(messages, tracker)
    return reader.process(messages)[0].get("intent")["name"]


@pytest.mark.parametrize(("text", "intent"), [("i want to cancel pls", "stop"), ("i only have weekdays free", "deny")])
def test_the_bots_intent_stands_close_to_its_examples(text, intent):
    assert intent_after(BotUttered("Can you work weekends?"), text, "stop") == intent


def test_a_reworded_question_is_judged_by_its_approved_text():
    asked = BotUttered(
        "May I please ask, which zone do you want?", metadata={"approved_text": "Which zone do you want?"}
    )
    assert intent_after(asked, "anywhere is fine", "inform") == "inform"


@pytest.mark.parametrize("middle_intent", [None, "nlu_fallback"])
def test_an_unclear_answer_can_be_kept_from_counting_as_a_yes(middle_intent):
    asked = BotUttered("Can you work weekends?")
    assert intent_after(asked, "id have to check", "affirm", middle_intent=middle_intent) == (middle_intent or "affirm")
