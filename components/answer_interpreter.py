"""Reads the user's message as an answer to the pending yes-no question."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from firsttrip import yesno
from firsttrip.text.plain import plain
from firsttrip.yesno.interpreter import THRESHOLD

_CLOSE = 75  # of 100


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class AnswerInterpreter(GraphComponent):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {
            "model": None,
            "threshold": THRESHOLD,
            "yes_intent": "affirm",
            "no_intent": "deny",
            "middle_intent": None,
            "keep_intents": ["correct_answer"],
        }

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, storage, resource
        self._interpreter = yesno.AnswerInterpreter(config["model"] and Path(config["model"]), config["threshold"])
        self._examples: dict[str, list[str]] = {}

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "AnswerInterpreter":
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "AnswerInterpreter":
        component = cls(config, model_storage, resource)
        with suppress(ValueError), model_storage.read_from(resource) as folder:  # an older archive has no examples
            component._examples = json.loads((folder / "examples.json").read_text())
        return component

    def train(self, training_data: TrainingData) -> Resource:
        for example in training_data.intent_examples:
            self._examples.setdefault(example.get("intent"), []).append(plain(example.get("text") or ""))
        with self._storage.write_to(self._resource) as folder:
            (folder / "examples.json").write_text(json.dumps(self._examples))
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            if message.get("yes_no_question") is None:  # Rasa's own check of this cannot pass for a trainable one
                raise InvalidConfigException("AnswerInterpreter needs QuestionDetector before it in config.yml.")
            question, answer = message.get("pending_question"), message.get("statement", message.get("text"))
            if not question or not answer:
                continue
            reading = self._interpreter.interpret(question, answer)
            message.set("answer", {"question": question, "text": answer, **asdict(reading)}, add_to_output=True)
            if name := self._intent(message, reading):
                intent = {"name": name, "confidence": reading.probabilities[reading.label]}
                message.set("intent", intent, add_to_output=True)
        return messages

    def _intent(self, message: Message, reading: yesno.Reading) -> str | None:
        current, text = (message.get("intent") or {}).get("name", ""), message.get("text")
        is_yes_or_no = current in (self._config["yes_intent"], self._config["no_intent"])
        if not reading.confident:
            return self._config["middle_intent"] if is_yes_or_no and reading.label == "middle" else None
        is_read_whole = message.get("statement") is not None  # by MessageReader, which has taken out the questions
        asks = not is_read_whole and ("?" in text or message.get("yes_no_question")["yes_no_question"])
        if asks or current in self._config["keep_intents"]:
            return None
        # A classifier is sure of nearly everything, so the bot's own intent stands only close to one of its examples.
        own = [] if is_read_whole or is_yes_or_no else self._examples.get(current, [])
        is_own = process.extractOne(plain(text), own, scorer=fuzz.token_sort_ratio, score_cutoff=_CLOSE)
        return None if is_own else self._config[f"{reading.label}_intent"]
