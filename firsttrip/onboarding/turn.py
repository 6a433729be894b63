"""One turn in progress: what was heard, and what will be said."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from firsttrip.intents.clauses import Clause
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.record import Answer, Driver
from firsttrip.onboarding.settings import Step
from firsttrip.yesno import AnswerInterpreter, Reading

CITY, PERSON = "city", "person"


@dataclass(frozen=True)
class Heard:
    """A driver's message. `readings` holds those that NLU has made already, by question and answer."""

    id: str
    text: str
    clauses: Sequence[Clause]
    readings: dict[tuple[str, str], Reading] = field(default_factory=dict)

    @property
    def statement(self) -> str:
        """The part that could be an answer."""
        return " ".join(clause.text for clause in self.clauses if clause.may_answer)

    def has(self, intent: str) -> bool:
        return any(clause.intent == intent for clause in self.clauses)


@dataclass
class Turn:
    project: Project
    interpreter: AnswerInterpreter
    driver: Driver
    heard: Heard
    time: datetime
    replies: list[dict[str, Any]] = field(default_factory=list)
    readings: list[dict[str, Any]] = field(default_factory=list)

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
        reply = {"response": response, "values": values, "lead": self.wording(lead) if lead else None}
        if reply not in self.replies:
            self.replies.append(reply)

    def has_said(self, name: str) -> bool:
        return any(reply["response"] == f"utter_{name}" for reply in self.replies)

    def wording(self, name: str, city: str | None = None) -> str:
        return self.project.responses.text(f"utter_{name}", self.project.settings.facts_in(city or self.driver.city))

    def question_about(self, step: Step) -> str:
        """The question alone, without any instruction after it."""
        asked, mark, _ = self.wording(f"ask_{step.id}").rpartition("?")
        return asked + mark or self.wording(f"ask_{step.id}")

    def read(self, question: str, answer: str) -> Reading:
        reading = self.heard.readings.get((question, answer)) or self.interpreter.interpret(question, answer)
        self.readings.append({"question": question, "answer": answer, **vars(reading)})
        return reading

    def record(self, step: Step, value: str | None, question: str = "") -> None:
        self.driver.answers.append(Answer(step.id, value, self.time, question, self.heard.text))

    def open(self, question: str | None) -> None:
        if question != self.driver.open_question:
            self.driver.open_question, self.driver.unclear_answers = question, 0
