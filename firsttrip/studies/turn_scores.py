"""Play one labelled turn, and hold what the assistant did against its facts."""

from dataclasses import dataclass
from datetime import timedelta

from firsttrip.clock import now
from firsttrip.dialogue import composing
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings
from firsttrip.store.record import BY_PHOTO, Answer, Driver, Photo
from firsttrip.store.turns import Outcome, Response
from firsttrip.studies.players import Player
from firsttrip.training.turns import FlowStep, LabelledTurn

_RESPONSE_AFTER = {"city=": "noted_city", "listed": "status_left", "photo:?": "which_photo", "photo:": "photo_filed"}
_ANY_VALUE = {
    "date": "2040-06-17",
    "number": "777",
    "text": "earlier",
    "email": "a@example.com",
    "phone": "+15125550100",
}
_RESPONSES_TO = {
    "status": ("status_", "waiting_for_approval"),
    "help": ("help",),
    "later": ("goodbye", "reminder_set"),
    "give_up": ("gave_up",),
    "web_link": ("web_link", "no_web_link"),
    "may_send_photo": ("may_send_photo",),
    "city=other": ("unknown_city",),
    "retract": ("reopen",),
}


@dataclass(frozen=True)
class Verdict:
    """`faults` names all that was missed or done unasked. Asking back about a clear message is a miss."""

    turn: LabelledTurn
    faults: list[str]
    opted_out: bool
    asked_about_opt_out: bool
    asked_back: bool

    @property
    def only_asked_back(self) -> bool:
        """It missed something and said so, and did nothing wrong."""
        return self.asked_back and bool(self.faults) and all(fault.startswith("missed") for fault in self.faults)

    def has(self, fault: str) -> bool:
        return any(each.startswith(fault) for each in self.faults)


def play(player: Player, turn: LabelledTurn) -> Verdict:
    driver_id = player.new_driver(lambda driver: _set_the_scene(driver, turn, player.project))
    before = player.store.driver(driver_id)
    outcome = player.say(driver_id, turn.text, turn.photos)
    after = player.store.driver(driver_id)
    assert before and after
    faults = [*_in_the_record(turn, player.project, before, after)]
    if outcome.opts_out != ("opt_out" in turn.facts) and "maybe_opt_out" not in turn.facts:
        faults.append("false opt-out" if outcome.opts_out else "missed opt-out")
    if not outcome.opts_out:
        faults += _in_the_answers(turn, player.project, after, outcome) + _in_the_rest(turn, after, outcome)
    asked_back = composing.came_of(outcome) == "asked_back"
    return Verdict(turn, faults, outcome.opts_out, outcome.open_question == "opt out", asked_back)


def _set_the_scene(driver: Driver, turn: LabelledTurn, project: Project) -> Outcome:
    settings, time = project.settings, now() - timedelta(minutes=1)
    named = [event.removeprefix("city=") for event in turn.last if event.removeprefix("city=") in settings.cities]
    driver.city = None if turn.open == "city" else next(iter([*named, *settings.cities]))
    driver.open_question, driver.last_turn_at = turn.open, time
    ids = [step.id for step in settings.steps_in(driver.city)]
    if turn.open not in (*ids, "city", "photo", None):
        raise InputError(f"{turn.place}: {turn.open} is not asked in {driver.city}. Name its city under last.")
    end = next((at for at, step in enumerate(settings.steps_in(driver.city)) if step.kind == "approval"), None)
    for step in turn.context([FlowStep(step_id, "", "", "") for step_id in ids[:end]]).steps:
        if step.done or f"{step.id}=no" in turn.last or step.has_photo:
            at = time if step.recent or step.has_photo else time - timedelta(minutes=5)
            value = "yes" if step.done or step.has_photo else "no"
            driver.answers.append(
                Answer(
                    step.id, value, at, BY_PHOTO if step.has_photo else "", "", _held_before(settings, step.id, turn)
                )
            )
    driver.answers.sort(key=lambda answer: answer.time)
    replies = []
    for event in turn.last:
        if event.startswith("photo:"):
            driver.photos.append(Photo(event, time, None if event == "photo:?" else event.removeprefix("photo:")))
        name = next((name for start, name in _RESPONSE_AFTER.items() if event.startswith(start)), None)
        if event.startswith("faq:") and event != "faq:none":
            name = event.removeprefix("faq:").partition("@")[0]
        if name and f"utter_{name}" in project.responses.variations:
            replies.append(
                Response(f"utter_{name}", dict.fromkeys(project.responses.placeholders(f"utter_{name}"), ""))
            )
    return Outcome(replies, turn.open, None, False, True, False, [], None, None)


def _held_before(settings: Settings, step_id: str, turn: LabelledTurn) -> str | None:
    """What `last` gives, or else any value that the turn does not."""
    step = next(step for step in settings.steps if step.id == step_id)
    given = [event.partition(":=")[2] for event in turn.last if event.startswith(f"{step_id}:=")]
    others = [key for key in step.options if f"{step_id}:={key}" not in turn.facts]
    return next(iter([*given, *others]), _ANY_VALUE.get(step.type or ""))


def _in_the_record(turn: LabelledTurn, project: Project, before: Driver, after: Driver) -> list[str]:
    faults, facts = [], turn.facts
    city = next((key for key in project.settings.cities if f"city={key}" in facts), before.city)
    if after.city != city:
        faults.append("missed city" if after.city == before.city else "wrong record: city")
    shown = [fact.removeprefix("photo:") for fact in facts if fact.startswith("photo:")]
    filed = {photo.step for photo in after.photos} - {photo.step for photo in before.photos} - {None}
    if (
        shown
        and after.photos
        and not {*shown} <= {photo.step for photo in after.photos}
        and turn.photos + ("photo" in " ".join(turn.last))
    ):
        faults.append("missed photo")
    if filed - {*(shown or [turn.open or ""])}:
        faults.append("wrong record: photo")
    for step in project.settings.steps:
        was, state = before.state(step), after.state(step)
        if step.holds_value:
            given = next((fact.partition(":=")[2] for fact in facts if fact.startswith(f"{step.id}:=")), None)
            old, new = ("_".join((each.value(step) or "").lower().split()) for each in (before, after))
            if new != (given or old):
                faults.append(f"missed {step.id}" if new in (old, "") else f"wrong record: {step.id}={new}")
            elif state == "no" != was and f"{step.id}=no" not in facts:
                faults.append(f"wrong record: {step.id}=no")
            continue
        stated = next((value for value in ("yes", "no") if f"{step.id}={value}" in facts), None)
        if step.kind == "consent":
            stated = "no" if "withdraw" in facts else None if stated == "yes" and turn.open != step.id else stated
        may_lapse = (
            f"{step.id}=unclear" in facts
            or "retract" in facts
            or (step.per_city and city != before.city)
            or (f"photo:{step.id}" in turn.last and bool(shown) and step.id not in shown)
            or (step.kind == "consent" and f"{step.id}=yes" in facts)
        )
        fitting = (
            {stated}
            if stated
            else {was, *(["unanswered"] if may_lapse else []), *(["yes"] if step.id in filed else [])}
        )
        if state not in fitting:
            is_untouched = state == was or (state == "unanswered" and may_lapse)
            faults.append(f"missed {step.id}" if is_untouched else f"wrong record: {step.id}={state}")
    return faults


def _in_the_answers(turn: LabelledTurn, project: Project, after: Driver, outcome: Outcome) -> list[str]:
    """An answer with another city's facts is a wrong one."""
    asked = [fact.removeprefix("faq:").partition("@")[::2] for fact in turn.facts if fact.startswith("faq:")]
    given = [
        reply for reply in outcome.replies if reply.response.startswith("utter_faq_") and "repeat" not in turn.facts
    ]

    def answers(reply: Response, faq: str, city: str) -> bool:
        facts = project.settings.facts_in(city or after.city)
        return faq == "any" or (
            reply.response.partition("__")[0] == f"utter_{faq}" and reply.values.items() <= facts.items()
        )

    faults = [f"wrong answer: {r.response}" for r in given if not any(answers(r, *question) for question in asked)]
    declines = {"utter_cannot_help", "utter_no_answer", "utter_person_requested", "utter_person_flagged"} & {
        r.response for r in outcome.replies
    }
    for faq, city in asked:
        is_met = declines if faq == "none" else any(answers(reply, faq, city) for reply in given)
        if not is_met and faq not in (after.postponed_intent or "").split():
            faults.append(f"missed answer: {faq}")
    return faults


def _in_the_rest(turn: LabelledTurn, after: Driver, outcome: Outcome) -> list[str]:
    said = [reply.response.removeprefix("utter_") for reply in outcome.replies]
    wanted = {fact: starts for fact, starts in _RESPONSES_TO.items() if fact in turn.facts}
    faults = [f"missed {fact}" for fact, starts in wanted.items() if not any(name.startswith(starts) for name in said)]
    faults += [f"missed {fact}" for fact in turn.facts if fact == f"skip:{outcome.open_question}"]
    if bool(after.person_requested_at) != ("person" in turn.facts):
        faults.append("needless person" if after.person_requested_at else "missed person")
    if "maybe_opt_out" in turn.facts and outcome.open_question != "opt out":
        faults.append("missed maybe_opt_out")
    return faults + [
        f"needless {name}" for name in ("gave_up", "english_only") if name in said and "give_up" not in wanted
    ]
