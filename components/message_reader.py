"""Turns a driver's message, in its context, into facts, and gives Rasa the intent that its rules go by."""

from pathlib import Path
from typing import Any

from firsttrip.components.abandon import Abandoned
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier as RasaIntentClassifier
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from firsttrip.understanding import facts, intents
from firsttrip.understanding.classifier import IntentClassifier
from firsttrip.understanding.message import from_gateway


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class MessageReader(GraphComponent, RasaIntentClassifier):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"model": None, "threshold": 0.5, "likeness": 0.5}

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        self._model = config["model"] and Path(config["model"])
        self._bounds = {name: config[name] for name in ("threshold", "likeness")}
        self._storage, self._resource = storage, resource

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "MessageReader":
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "MessageReader":
        (reader := cls(config, model_storage, resource))._open()
        return reader

    def train(self, training_data: TrainingData) -> Resource:
        from firsttrip.training.intents import fit

        examples = [example for example in training_data.intent_examples if example.get("text")]
        with self._storage.write_to(self._resource) as folder:
            fit([e.get("text") for e in examples], [e.get("intent") for e in examples]).save(folder)
        return self._resource

    def process(self, messages: list[Message], tracker: DialogueStateTracker | None = None) -> list[Message]:
        for message in messages:
            text = (message.get("text") or "").lstrip("\N{WORD JOINER}")
            events = [event.as_dict() for event in tracker.events] if tracker else []
            in_form = bool(tracker and tracker.active_loop_name)
            arrived = from_gateway(message.get("message_id") or "", message.get("metadata") or {}, events, in_form)
            try:
                context = self._conversation.context(tracker.sender_id if tracker else "", arrived)
            except self._store_down as error:
                raise Abandoned(503) from error
            found = [] if arrived.event else self._understander.understand(text, context)
            chosen = intents.choose(text, found, self._classifier, **self._bounds)
            message.set("facts", [facts.to_json(fact) for fact in found], add_to_output=True)
            message.set("intent", {"name": chosen.name, "confidence": chosen.confidence}, add_to_output=True)
            message.set("statement", chosen.statement)
        return messages

    def _open(self) -> None:
        # Imported here, so that a bot that uses only our other components loads no onboarding code.
        from firsttrip.dialogue.conversation import Conversation
        from firsttrip.project.project import Project
        from firsttrip.store import DATABASE_DOWN
        from firsttrip.store.database import Store
        from firsttrip.understanding.understand import Understander

        with self._storage.read_from(self._resource) as folder:
            self._classifier = IntentClassifier.load(folder)
        project, self._store_down = Project.load(), DATABASE_DOWN
        self._conversation = Conversation(project, Store())
        self._understander = Understander(project, self._classifier, self._model, **self._bounds)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class ClauseClassifier(MessageReader):
    """The name that older projects' config.yml has for it."""
