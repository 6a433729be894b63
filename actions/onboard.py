"""The one action: hand the message to the conversation, and name the responses that it chose."""

import asyncio
import os
import time
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

from firsttrip.dialogue.conversation import Conversation
from firsttrip.experiments.assignment import register
from firsttrip.project.project import Project
from firsttrip.store.database import Store
from firsttrip.store.turns import KeptReading
from firsttrip.understanding.clauses import Clause
from firsttrip.understanding.message import Message, Seen
from firsttrip.yesno import Reading

_OWN_QUESTION = "own question"


class ActionOnboard(Action):
    def __init__(self) -> None:
        project = Project.load()
        register(store := Store(), project.settings.experiment)
        self._conversation = Conversation(project, store, project.interpreter())

    def name(self) -> str:
        return "action_onboard"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        outcome = await asyncio.to_thread(self._conversation.take_turn, tracker.sender_id, _message(tracker))
        if os.environ.get("FIRSTTRIP_EXPLAIN"):
            for reading in outcome.readings:
                dispatcher.utter_message(text=_explain(reading))
        replies = outcome.replies
        for reply in replies:
            place = {"opens": reply is replies[0], "closes": reply is replies[-1], "sombre": outcome.sombre}
            place["asks"] = outcome.open_question is not None
            extras = {"lead": reply.lead, "place": place, "open_question": outcome.question}
            levels = outcome.levels or {"reword": False}
            dispatcher.utter_message(response=reply.response, **reply.values | levels | extras)
        # For an intent that no rule names, Rasa would otherwise fall back to this action again and again.
        return [FollowupAction(tracker.active_loop_name or "action_listen")]


def _message(tracker: Tracker) -> Message:
    message, readings = tracker.latest_message, {}
    if answer := message.get("answer"):
        reading = Reading(answer["label"], answer["probabilities"], answer["confident"])
        readings[answer["question"], answer["text"]] = reading
    metadata = message.get("metadata") or {}
    seen = Seen(**metadata["seen"]) if metadata.get("seen") else None
    arrival = max(at for at, event in enumerate(tracker.events) if event["event"] == "user")
    if tracker.active_loop_name or _ends_in_own_question(tracker.events[:arrival]):
        seen = Seen(_OWN_QUESTION, False, seen.sent_at if seen else time.time())
    return Message(
        id=metadata.get("message_id") or message["message_id"],
        text=(message.get("text") or "").lstrip("\N{WORD JOINER}"),
        clauses=[Clause(**clause) for clause in message.get("clauses") or []],
        readings=readings,
        seen=seen,
        photos=metadata.get("photos") or (),
        event=metadata.get("event"),
        link=metadata.get("link"),
        aside=any(event["event"] == "action" for event in tracker.events[arrival:]),
        in_form=bool(tracker.active_loop_name),
    )


def _ends_in_own_question(events: list[dict[str, Any]]) -> bool:
    """Whether the last text was a question of the project's own, which a "yes" would then be about."""
    last: dict[str, Any] = next((event for event in reversed(events) if event["event"] == "bot"), {})
    metadata = last.get("metadata") or {}
    return "?" in (metadata.get("approved_text") or last.get("text") or "") and "place" not in metadata


def _explain(reading: KeptReading) -> str:
    odds = ", ".join(f"{label} {probability:.2f}" for label, probability in reading.probabilities.items())
    return f'["{reading.question}" read as {reading.label}{"" if reading.confident else ", unsure"}: {odds}]'
