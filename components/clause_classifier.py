"""The intent classifier: one intent to each clause of a message."""

from dataclasses import asdict
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier as RasaIntentClassifier
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from firsttrip.understanding.classifier import IntentClassifier
from firsttrip.understanding.clauses import UNSURE, ClauseReader


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class ClauseClassifier(GraphComponent, RasaIntentClassifier):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"threshold": ClauseReader.threshold, "likeness": ClauseReader.likeness}

    def __init__(self, storage: ModelStorage, resource: Resource, reader: ClauseReader | None = None) -> None:
        self._storage, self._resource, self._reader = storage, resource, reader

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "ClauseClassifier":
        return cls(model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "ClauseClassifier":
        with model_storage.read_from(resource) as folder:
            classifier = IntentClassifier.load(folder)
        reader = ClauseReader(classifier, threshold=config["threshold"], likeness=config["likeness"])
        return cls(model_storage, resource, reader)

    def train(self, training_data: TrainingData) -> Resource:
        from firsttrip.training.intents import fit

        examples = [example for example in training_data.intent_examples if example.get("text")]
        classifier = fit([e.get("text") for e in examples], [e.get("intent") for e in examples])
        with self._storage.write_to(self._resource) as folder:
            classifier.save(folder)
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        assert self._reader, "Rasa loads a component before it uses one"
        for message in messages:
            clauses = self._reader.read(message.get("text") or "")
            main = max(clauses, key=lambda clause: (clause.asks, clause.may_answer, len(clause.text)), default=None)
            intent = (
                {"name": main.intent, "confidence": main.confidence} if main else {"name": UNSURE, "confidence": 1.0}
            )
            message.set("intent", intent, add_to_output=True)
            message.set("clauses", [asdict(clause) for clause in clauses], add_to_output=True)
        return messages
