"""The one action: hand the message to the conversation, and name the responses that it chose."""

import asyncio
import os
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from firsttrip.intents.clauses import Clause
from firsttrip.onboarding.conversation import Conversation
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.store import Store
from firsttrip.onboarding.turn import Heard
from firsttrip.yesno import Reading


class ActionOnboard(Action):
    def __init__(self) -> None:
        project = Project.load()
        self._conversation = Conversation(project, Store(), project.interpreter())

    def name(self) -> str:
        return "action_onboard"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        outcome = await asyncio.to_thread(self._conversation.respond, tracker.sender_id, _heard(tracker.latest_message))
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            for reading in outcome["readings"]:
                dispatcher.utter_message(text=_explain(reading))
        replies = outcome["replies"]
        for reply in replies:
            place = {"opens": reply is replies[0], "closes": reply is replies[-1], "asks": outcome["asks"]}
            extras = {"lead": reply["lead"], "place": place, "open_question": outcome["question"]}
            dispatcher.utter_message(response=reply["response"], **reply["values"] | outcome["levels"] | extras)
        return []


def _heard(message: dict[str, Any]) -> Heard:
    readings = {}
    if answer := message.get("answer"):
        reading = Reading(answer["label"], answer["probabilities"], answer["confident"])
        readings[answer["question"], answer["text"]] = reading
    message_id = (message.get("metadata") or {}).get("message_id") or message["message_id"]
    clauses = [Clause(**clause) for clause in message.get("clauses") or []]
    return Heard(message_id, message.get("text") or "", clauses, readings)


def _explain(reading: dict[str, Any]) -> str:
    odds = ", ".join(f"{label} {probability:.2f}" for label, probability in reading["probabilities"].items())
    return f'["{reading["question"]}" read as {reading["label"]}{"" if reading["confident"] else ", unsure"}: {odds}]'
