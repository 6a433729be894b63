"""What is known of a driver, and what follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from firsttrip.project import held_values
from firsttrip.project.settings import Settings
from firsttrip.project.steps import CITY_KEY, Step

BACKGROUND_CHECK = "background_check"  # verified like a step, though drivers are not asked about it
FIRST_TRIP = "first_trip"  # the id of the step that the log and experiments count
# An alert's problem.
WITHDREW, DISPUTES, AUTO_REPLY = "withdrew consent", "contradicts what was verified", "seems to be an auto-reply"
# In place of an answer's question.
BY_PHOTO, SKIPPED, EXPIRED, FROM_COMPANY = "(sent a photo)", "(skipped)", "(expired)", "(set by the company)"


@dataclass(frozen=True)
class Answer:
    """What a driver said of a step: yes, no, or None once they took it back. `question` is as it was approved.

    A step that holds a value has a yes, and the value is `held`.
    """

    step: str
    value: str | None
    time: datetime
    question: str = ""
    text: str = ""
    held: str | None = None


@dataclass(frozen=True)
class Verification:
    """What staff found."""

    step: str
    accepted: bool
    time: datetime
    reason: str = ""


@dataclass
class Photo:
    """`step` is None until it is known what the photo shows. `verdict` is approved, rejected or dismissed."""

    url: str
    time: datetime
    step: str | None = None
    reviewed: bool = False
    verdict: str | None = None
    decided_at: datetime | None = None

    def decide(self, verdict: str | None, time: datetime | None) -> None:
        self.reviewed, self.verdict, self.decided_at = verdict is not None, verdict, time


@dataclass
class Alert:
    """Something that staff must be told of."""

    problem: str
    time: datetime
    step: str
    handled: bool = False


@dataclass(frozen=True)
class Exposure:
    """A driver's arm in an experiment, and every arm's share of new drivers at that time."""

    experiment: str
    arm: str
    shares: dict[str, float]
    time: datetime


@dataclass
class Driver:
    """`open_question` is a step's id, or one of the assistant's own. A no from before `revisit_before` is asked again.

    `stage` is where the driver stands in the funnel: a step's id, `city`, `finished` or `refused`.
    """

    id: str
    created_at: datetime
    last_turn_at: datetime | None = None
    city: str | None = None
    open_question: str | None = None
    unclear_answers: int = 0
    postponed_intent: str | None = None
    revisit_before: datetime | None = None
    person_requested_at: datetime | None = None
    handed_over: bool = False
    stuck_at: datetime | None = None
    stage: str | None = None
    stage_since: datetime | None = None
    remind_at: datetime | None = None
    gave_up: bool = False
    expiry_notice_at: datetime | None = None
    answers: list[Answer] = field(default_factory=list)
    verifications: list[Verification] = field(default_factory=list)
    photos: list[Photo] = field(default_factory=list)
    exposures: list[Exposure] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)

    @property
    def just_declined(self) -> list[str]:
        """The steps that the last turn recorded a no to, and so gave help with."""
        return [answer.step for answer in self.answers if (answer.value, answer.time) == ("no", self.last_turn_at)]

    @property
    def unfiled_photos(self) -> list[Photo]:
        return [photo for photo in self.photos if photo.step is None and not photo.reviewed]

    def answer(self, step: str) -> Answer | None:
        return next((answer for answer in reversed(self.answers) if answer.step == step), None)

    def said(self, step: Step) -> str | None:
        """An answer from when the step was of another kind is none."""
        answer = self.answer(step.id)
        if answer and answer.value == "yes" and step.holds_value:
            return None if self.value(step) is None else "yes"
        return answer.value if answer else None

    def value(self, step: Step) -> str | None:
        answer = self.answer(step.id)
        return held_values.current(step, answer.held) if answer and answer.held and step.holds_value else None

    def values(self, settings: Settings) -> dict[Step, str]:
        return {step: value for step in self.steps(settings) if (value := self.value(step)) is not None}

    def steps(self, settings: Settings) -> list[Step]:
        """Those of their city, less any whose `when` is known not to hold."""
        steps: list[Step] = []
        for step in settings.steps_in(self.city):
            steps += [step] if self.meets(step.when, steps) is not False else []
        return steps

    def meets(self, when: Mapping[str, Sequence[str]], steps: Sequence[Step]) -> bool | None:
        """None while that is not known. A condition on a step that is not among `steps` does not hold."""
        known: list[bool | None] = []
        for name, wanted in when.items():
            step = next((step for step in steps if step.id == name), None)
            if name == CITY_KEY:
                known.append(self.city in wanted if self.city else None)
            elif not step or (step.optional and self.is_settled(step) and not self._outcome(step)):
                known.append(False)
            else:
                known.append(outcome in wanted if (outcome := self._outcome(step)) else None)
        return False if False in known else None if None in known else True

    def _outcome(self, step: Step) -> str | None:
        if step.holds_value:
            return self.value(step)
        return {"verified": "yes", "yes": "yes", "no": "no"}.get(self.state(step))

    def refile(self, photo: Photo, step: str | None, time: datetime) -> None:
        """A step that counted as done for this photo alone is asked about again."""
        old, photo.step = photo.step, step
        answer = self.answer(old or "")
        is_left_bare = step != old and all(other.step != old or other.verdict == "rejected" for other in self.photos)
        if answer and answer.question == BY_PHOTO and is_left_bare:
            self.answers.append(Answer(answer.step, None, time))

    def verification(self, step: str) -> Verification | None:
        return next((found for found in reversed(self.verifications) if found.step == step), None)

    def verify(self, step: str, accepted: bool, time: datetime, reason: str = "", photos_too: bool = True) -> None:
        """`photos_too` gives the step's waiting photos the same verdict."""
        self.verifications.append(Verification(step, accepted, time, reason))
        for photo in self.photos:
            if photos_too and photo.step == step and not photo.reviewed:
                photo.decide("approved" if accepted else "rejected", time)

    def state(self, step: Step) -> str:
        """One of verified, rejected, yes, no and unanswered. A rejection stands until the driver says yes again."""
        answer, found = self.answer(step.id), None if step.holds_value else self.verification(step.id)
        if found and found.accepted and step.kind != "consent":
            return "verified"
        if found and not found.accepted and not (answer and answer.value == "yes" and answer.time > found.time):
            return "rejected"
        return self.said(step) or "unanswered"

    def is_done(self, step: Step) -> bool:
        return self.state(step) in ("verified", "yes")

    def is_settled(self, step: Step) -> bool:
        """Done, or optional and turned down."""
        return self.is_done(step) or (step.optional and (self.state(step) == "no" or self._is_skipped(step)))

    def has_expired(self, step: Step) -> bool:
        """And no date has been given since."""
        theirs = [
            answer for answer in self.answers if answer.step == step.id and (answer.held or answer.question == EXPIRED)
        ]
        return bool(theirs) and theirs[-1].question == EXPIRED

    def can_start(self, step: Step, steps: Sequence[Step]) -> bool:
        """Whether all that the step needs is done. What staff verified counts without its own needs."""
        earlier = steps[: steps.index(step)]
        needed = earlier if step.kind == "approval" else [other for other in earlier if other.id in step.needs]
        return self.meets(step.when, earlier) is True and all(
            self.state(other) == "verified" or (self.is_settled(other) and self.can_start(other, steps))
            for other in needed
        )

    def next_step(self, steps: Sequence[Step], every: Sequence[Step]) -> Step | None:
        """Which of `steps` to ask about: a new one first, then one whose no or rejection is due another look."""
        ready = [s for s in steps if s.kind != "approval" and not self.is_settled(s) and self.can_start(s, every)]
        new = [step for step in ready if self.state(step) == "unanswered" and not self._is_skipped(step)]
        return next(iter(new or [step for step in ready if self._is_due(step)]), None)

    def _is_skipped(self, step: Step) -> bool:
        answer = self.answer(step.id)
        return answer is not None and answer.question == SKIPPED

    def _is_due(self, step: Step) -> bool:
        times = [entry.time for entry in (self.answer(step.id), self.verification(step.id)) if entry]
        return self.revisit_before is not None and max(times) < self.revisit_before
