"""The one action: hand the message to the conversation, and name the responses that it chose."""

import asyncio
import os
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

from firsttrip.experiments.assignment import register
from firsttrip.intents.clauses import Clause
from firsttrip.onboarding.conversation import Conversation
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.store import Store
from firsttrip.onboarding.turn import Heard, Seen
from firsttrip.yesno import Reading


class ActionOnboard(Action):
    def __init__(self) -> None:
        project = Project.load()
        register(store := Store(), project.settings.experiment)
        self._conversation = Conversation(project, store, project.interpreter())

    def name(self) -> str:
        return "action_onboard"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        outcome = await asyncio.to_thread(self._conversation.respond, tracker.sender_id, _heard(tracker.latest_message))
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            for reading in outcome["readings"]:
                dispatcher.utter_message(text=_explain(reading))
        replies = outcome["replies"]
        for reply in replies:
            place = {"opens": reply is replies[0], "closes": reply is replies[-1], "sombre": outcome["sombre"]}
            place["asks"] = outcome["open_question"] is not None
            extras = {"lead": reply["lead"], "place": place, "open_question": outcome["question"]}
            levels = outcome["levels"] or {"reword": False}
            dispatcher.utter_message(response=reply["response"], **reply["values"] | levels | extras)
        # For an intent that no rule names, Rasa would otherwise fall back to this action again and again.
        return [FollowupAction("action_listen")]


def _heard(message: dict[str, Any]) -> Heard:
    readings = {}
    if answer := message.get("answer"):
        reading = Reading(answer["label"], answer["probabilities"], answer["confident"])
        readings[answer["question"], answer["text"]] = reading
    metadata = message.get("metadata") or {}
    return Heard(
        id=metadata.get("message_id") or message["message_id"],
        text=(message.get("text") or "").lstrip("\N{WORD JOINER}"),
        clauses=[Clause(**clause) for clause in message.get("clauses") or []],
        readings=readings,
        seen=Seen(**metadata["seen"]) if metadata.get("seen") else None,
        photos=metadata.get("photos") or (),
        event=metadata.get("event"),
        link=metadata.get("link"),
    )


def _explain(reading: dict[str, Any]) -> str:
    odds = ", ".join(f"{label} {probability:.2f}" for label, probability in reading["probabilities"].items())
    return f'["{reading["question"]}" read as {reading["label"]}{"" if reading["confident"] else ", unsure"}: {odds}]'
