"""The one action: hand the message to the conversation, and name the responses that it chose."""

import asyncio
import os
from dataclasses import replace
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

from firsttrip.dialogue import composing
from firsttrip.dialogue.conversation import Conversation
from firsttrip.experiments.assignment import register
from firsttrip.project.project import Project
from firsttrip.project.responses import fill
from firsttrip.store.database import Store
from firsttrip.understanding import facts
from firsttrip.understanding.message import Message, from_gateway


class ActionOnboard(Action):
    def __init__(self) -> None:
        self._project = Project.load()
        register(store := Store(), self._project.settings.experiment)
        self._conversation = Conversation(self._project, store)

    def name(self) -> str:
        return "action_onboard"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        message, text = _message(tracker), (tracker.latest_message.get("text") or "").lstrip("\N{WORD JOINER}")
        outcome = await asyncio.to_thread(self._conversation.take_turn, tracker.sender_id, message, text)
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            for fact in message.facts:
                dispatcher.utter_message(text=facts.describe(fact), place={"opens": False})
        for part in composing.parts(self._project, outcome):
            reply = part.reply
            extras: dict[str, Any] = {"lead": reply.lead, "place": part.place, "open_question": outcome.question}
            if reply.response in self._project.inherited:  # Rasa's domain lacks it
                dispatcher.utter_message(text=self._project.responses.text(reply.response, reply.values), **extras)
            else:
                if self._project.is_from_table(reply.response):  # nor has it this, but it may be reworded
                    variation = self._project.responses.choose(reply.response)[0]
                    extras |= {"approved": fill(variation, reply.values), "filled_from": variation["text"]}
                levels = outcome.levels or {"reword": False}
                dispatcher.utter_message(response=reply.response, **reply.values | levels | extras)
        # For an intent that no rule names, Rasa would otherwise fall back to this action again and again.
        return [FollowupAction(tracker.active_loop_name or "action_listen")]


def _message(tracker: Tracker) -> Message:
    parsed, events = tracker.latest_message, tracker.events
    arrival = max(at for at, event in enumerate(events) if event["event"] == "user")
    in_form = bool(tracker.active_loop_name)
    arrived = from_gateway(parsed["message_id"], parsed.get("metadata") or {}, events[:arrival], in_form)
    found = [facts.from_json(fact) for fact in parsed.get("facts") or []]
    if not found and (parsed.get("text") or "").startswith("/"):  # Rasa took it for an intent, and it was not read
        found = [facts.Unreadable(1.0, parsed["text"], "cannot_help")]
    return replace(arrived, facts=found, aside=any(event["event"] == "action" for event in events[arrival:]))
