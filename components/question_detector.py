"""Marks the yes-no question that is pending, and any in the user's message."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.events import BotUttered, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from firsttrip import yesno
from firsttrip.text.segments import LONGEST_MESSAGE


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class QuestionDetector(GraphComponent):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"model": None, "threshold": 0.5}

    def __init__(self, config: dict[str, Any]) -> None:
        detector = yesno.QuestionDetector(config["model"] and Path(config["model"]), config["threshold"])
        self._detect = lru_cache(16)(detector.detect)
        self._last_question = lru_cache(1024)(detector.last_question)

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "QuestionDetector":
        return cls(config)

    def process(self, messages: list[Message], tracker: DialogueStateTracker | None = None) -> list[Message]:
        for message in messages:
            found = self._detect((message.get("text") or "")[:LONGEST_MESSAGE])
            message.set("yes_no_question", vars(found).copy(), add_to_output=True)
            message.set("pending_question", self._pending(tracker) if tracker else None, add_to_output=True)
        return messages

    def _pending(self, tracker: DialogueStateTracker) -> str | None:
        """The question in the bot's last message, unless the user has replied to that already."""
        for event in reversed(tracker.events):
            if isinstance(event, UserUttered):
                break
            if isinstance(event, BotUttered) and event.text:
                if "open_question" in event.metadata:
                    return event.metadata["open_question"]
                return self._last_question(event.metadata.get("approved_text") or event.text)
        return None
