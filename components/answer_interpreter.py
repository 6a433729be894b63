"""Reads the user's message as an answer to the pending yes-no question."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from firsttrip.components.question_detector import QuestionDetector
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message

from firsttrip import yesno
from firsttrip.yesno.interpreter import THRESHOLD


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class AnswerInterpreter(GraphComponent):
    @classmethod
    def required_components(cls) -> list[type]:
        return [QuestionDetector]

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {
            "model": None,
            "threshold": THRESHOLD,
            "yes_intent": "affirm",
            "no_intent": "deny",
            "keep_intents": ["correct_answer"],
        }

    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        self._interpreter = yesno.AnswerInterpreter(config["model"] and Path(config["model"]), config["threshold"])

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "AnswerInterpreter":
        return cls(config)

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            question, (answer, only_answers) = message.get("pending_question"), _statement(message)
            if not question or not answer:
                continue
            reading = self._interpreter.interpret(question, answer)
            message.set("answer", {"question": question, "text": answer, **asdict(reading)}, add_to_output=True)
            kept = (message.get("intent") or {}).get("name") in self._config["keep_intents"]
            if reading.confident and only_answers and not kept:
                name = self._config[f"{reading.label}_intent"]
                intent = {"name": name, "confidence": reading.probabilities[reading.label]}
                message.set("intent", intent, add_to_output=True)
        return messages


def _statement(message: Message) -> tuple[str, bool]:
    """The text that could be an answer, and whether the message asks nothing besides."""
    if (clauses := message.get("clauses")) is not None:
        answer = " ".join(clause["text"] for clause in clauses if clause["may_answer"])
        return answer, not any(clause["asks"] for clause in clauses)
    text = message.get("text") or ""
    return text, "?" not in text and not message.get("yes_no_question")["yes_no_question"]
