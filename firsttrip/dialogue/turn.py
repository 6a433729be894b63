"""One turn in progress: the message, the driver, and what will be said."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from typing import ClassVar

from dateutil import tz

from firsttrip.project import held_values
from firsttrip.project.project import Project
from firsttrip.project.responses import may_reword
from firsttrip.project.steps import Step
from firsttrip.store.record import Answer, Driver
from firsttrip.store.turns import Response
from firsttrip.understanding.context import CITY, OPT_OUT, PERSON, PHOTO, WHICH_QUESTION
from firsttrip.understanding.message import Message


@dataclass
class Turn:
    """`last_replies` are those of the turn before."""

    OWN_QUESTIONS: ClassVar = (CITY, PHOTO, WHICH_QUESTION, PERSON, OPT_OUT)

    project: Project
    driver: Driver
    message: Message
    time: datetime
    last_replies: Sequence[Response] = ()
    replies: list[Response] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return self.driver.steps(self.project.settings)

    @property
    def today(self) -> date:
        """In the driver's city."""
        zone = tz.gettz(self.project.settings.timezone_of(self.driver.city))
        return self.time.replace(tzinfo=timezone.utc).astimezone(zone).date()

    @property
    def values(self) -> dict[str, str]:
        """As they fill a response."""
        if not self.project.settings.value_steps:
            return {}
        return {
            step.id: held_values.shown(step, value) for step, value in self.driver.values(self.project.settings).items()
        }

    @property
    def open_step(self) -> Step | None:
        return self.step(self.driver.open_question)

    @property
    def is_answered(self) -> bool:
        """Not while staff have the conversation, and not after an opt-out."""
        return not self.driver.handed_over and not self.message.muted

    def step(self, step_id: str | None) -> Step | None:
        return next((step for step in self.steps if step.id == step_id), None)

    def can_say(self, name: str, city: str | None = None) -> bool:
        """Whether its facts are known, which they may not be before the city or a value is."""
        known = self.project.settings.facts_in(city or self.driver.city) | self.values
        responses = self.project.responses
        return f"utter_{name}" in responses.variations and responses.placeholders(f"utter_{name}") <= known.keys()

    def say(self, name: str, city: str | None = None, lead: str | None = None, **arguments: str) -> None:
        """Add a response, with the facts that it uses. `lead` names a response to put in front of it."""
        response = f"utter_{name}"
        known = {step.id: step.name for step in self.project.settings.steps if step.holds_value} | self.values
        known |= self.project.settings.facts_in(city or self.driver.city) | arguments
        values = {key: known[key] for key in sorted(self.project.responses.placeholders(response))}
        if not any((reply.response, reply.values) == (response, values) for reply in self.replies):
            fact = name.replace("noted_", "fact_", 1)
            is_listed = fact != name and f"utter_{fact}" in self.project.responses.variations
            is_free = may_reword(self.project.responses.variations[response][0])  # else it goes word for word
            as_fact = self.wording(fact, city, **arguments) if is_listed and is_free else None
            self.replies.append(Response(response, values, self.wording(lead) if lead else None, as_fact))

    def has_said(self, name: str) -> bool:
        return any(reply.response == f"utter_{name}" for reply in self.replies)

    def wording(self, name: str, city: str | None = None, **arguments: str) -> str:
        return self.project.wording(name, city or self.driver.city, **self.values | arguments)

    def response_asking(self, step: Step) -> str:
        """After a rejection, "Have you uploaded it?" would get a yes about the old upload."""
        return "ask_again" if step.kind == "document" and self.driver.state(step) == "rejected" else f"ask_{step.id}"

    def question_about(self, step: Step, city: str | None = None) -> str:
        """The question alone, without any instruction after it. Until the city is known, it is the first city's."""
        city = city or self.driver.city or next(iter(self.project.settings.cities))
        text = self.wording(self.response_asking(step), city, step=step.name)
        return "".join(text.rpartition("?")[:2]) or text

    def record(
        self, step: Step, value: str | None, question: str = "", words: str = "", held: str | None = None
    ) -> None:
        self.driver.answers.append(Answer(step.id, value, self.time, question, words, held))
        self.driver.stuck_at = None
        if self.driver.open_question == step.id:
            self.open(None)

    def open(self, question: str | None) -> None:
        if question != self.driver.open_question:
            self.driver.open_question, self.driver.unclear_answers = question, 0
