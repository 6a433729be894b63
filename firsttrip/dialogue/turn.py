"""One turn in progress: the message, and what will be said."""

from dataclasses import dataclass, field
from datetime import datetime

from firsttrip.clock import epoch_seconds
from firsttrip.project.project import Project
from firsttrip.project.settings import Step
from firsttrip.store.record import Answer, Driver
from firsttrip.store.turns import KeptReading, Response
from firsttrip.understanding.message import Message
from firsttrip.yesno import AnswerInterpreter, Reading

CITY, PERSON, PHOTO = "city", "person", "photo"


@dataclass
class Turn:
    project: Project
    interpreter: AnswerInterpreter
    driver: Driver
    message: Message
    time: datetime
    replies: list[Response] = field(default_factory=list)
    readings: list[KeptReading] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return self.project.settings.steps_in(self.driver.city)

    @property
    def open_step(self) -> Step | None:
        return next((step for step in self.steps if step.id == self.driver.open_question), None)

    def say(self, name: str, city: str | None = None, lead: str | None = None, **arguments: str) -> None:
        """Add a response, with the facts that it uses. `lead` names a response to put in front of it."""
        response = f"utter_{name}"
        known = self.project.settings.facts_in(city or self.driver.city) | arguments
        values = {key: known[key] for key in sorted(self.project.responses.placeholders(response))}
        reply = Response(response, values, self.wording(lead) if lead else None)
        if reply not in self.replies:
            self.replies.append(reply)

    def has_said(self, name: str) -> bool:
        return any(reply.response == f"utter_{name}" for reply in self.replies)

    def wording(self, name: str, city: str | None = None, **arguments: str) -> str:
        return self.project.wording(name, city or self.driver.city, **arguments)

    def response_asking(self, step: Step) -> str:
        """After a rejection, "Have you uploaded it?" would get a yes about the old upload."""
        return "ask_again" if step.kind == "document" and self.driver.state(step) == "rejected" else f"ask_{step.id}"

    def question_about(self, step: Step) -> str:
        """The question alone, without any instruction after it."""
        text = self.wording(self.response_asking(step), step=step.name)
        return "".join(text.rpartition("?")[:2]) or text

    def read_about(self, step: Step) -> Reading:
        """The message's statement as an answer to a step's question."""
        reading = self.read(self.question_about(step), self.message.statement)
        self.readings[-1].step = step.id
        return reading

    def read(self, question: str, answer: str) -> Reading:
        reading = self.message.readings.get((question, answer)) or self.interpreter.interpret(question, answer)
        self.readings.append(KeptReading(question, answer, **vars(reading)))
        return reading

    def record(self, step: Step, value: str | None, question: str = "") -> None:
        self.driver.answers.append(Answer(step.id, value, self.time, question, self.message.text))
        self.driver.stuck_at = None

    def open(self, question: str | None) -> None:
        if question != self.driver.open_question:
            self.driver.open_question, self.driver.unclear_answers = question, 0

    def settle(self, step: Step, value: str) -> bool:
        """Record a yes or no, and say so. A yes to consent is refused, because it was only inferred."""
        if value == "yes" and (step.kind == "consent" or self._is_rejected_unawares(step)):
            return False
        for reading in self.readings:
            reading.acted = reading.step == step.id
        self.record(step, value, self.question_about(step))
        if step.kind == "requirement":
            self.say(f"noted_{value}")
        elif step.kind != "consent":
            self.say("noted_done" if value == "yes" else "noted_not_done", step=step.name)
        if value == "no":
            self.say(f"help_{step.id}")
        self.open(None)
        return True

    def _is_rejected_unawares(self, step: Step) -> bool:
        """A yes from before the driver was told of a rejection is about the rejected document."""
        found, seen = self.driver.verification(step.id), self.message.seen
        return bool(found and seen and not found.accepted and epoch_seconds(found.time) > seen.sent_at)

    def reopen(self, step: Step) -> bool:
        """An answer in doubt stops counting until it is given again."""
        self.record(step, None)
        self.say("reopen")
        self.open(step.id)
        return True
