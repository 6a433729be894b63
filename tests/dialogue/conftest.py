"""Whole turns with the real models, without Rasa."""

import uuid
from dataclasses import replace

import pytest

from firsttrip.dialogue.conversation import Conversation
from firsttrip.project.project import Project
from firsttrip.store.database import Store
from firsttrip.store.drivers import changing
from firsttrip.understanding.facts import StepAnswer
from firsttrip.understanding.message import Message


class Chat:
    """A simulated driver who gets texts."""

    def __init__(self, understander, project=None):
        self.understander, self.store, self.id = understander, Store(), uuid.uuid4().hex
        self.conversation = Conversation(project or Project.load(), self.store)

    def say(self, *texts, **more):
        """The names of the responses to the last text."""
        for text in texts:
            message = Message(uuid.uuid4().hex, **{"gets_texts": True} | more)
            if not message.event and not message.facts:
                context = self.conversation.context(self.id, message)
                message = replace(message, facts=self.understander.understand(text, context))
            self.facts, self.outcome = message.facts, self.conversation.take_turn(self.id, message, text)
        self.replies = self.outcome.replies
        return [reply.response.removeprefix("utter_") for reply in self.replies]

    def reach(self, question, city="austin"):
        if question == "city":
            return self.say("hi")
        self.say("hi", city)
        while (asked := self.record.open_question) != question:
            self.say("", facts=[StepAnswer(1, "yes", asked, "yes", True, {"yes": 1}, explicit=True)])
            assert self.record.open_question != asked

    def change(self, **fields):
        with self.store.transaction() as connection, changing(connection, self.id) as driver:
            vars(driver).update(fields)

    @property
    def record(self):
        return self.store.driver(self.id)

    @property
    def answers(self):
        return {answer.step: answer.value for answer in self.record.answers}

    @property
    def photos(self):
        return [photo.step for photo in self.record.photos]


@pytest.fixture
def chat(understander):
    return Chat(understander)
