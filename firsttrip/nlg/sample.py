"""A sample conversation with a simulated driver, played by the real dialogue code from given facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from firsttrip.clock import now
from firsttrip.dialogue import composing
from firsttrip.dialogue.conversation import play
from firsttrip.dialogue.turn import Turn
from firsttrip.project import held_values
from firsttrip.project.project import Project
from firsttrip.project.responses import DISCLOSURE, fill, may_reword
from firsttrip.project.sign_off import SignOff
from firsttrip.project.steps import Step
from firsttrip.social import ReplyGenerator
from firsttrip.social.generator import Limits
from firsttrip.social.situation import Placement
from firsttrip.social.words import opening
from firsttrip.store.record import Driver
from firsttrip.understanding.context import CITY
from firsttrip.understanding.facts import Act, City, Fact, Question, StepAnswer, Value
from firsttrip.understanding.message import Message

_MOST_TURNS = 14
_ASKS_AT, _NOT_YET_FROM = 4, 6  # turns


@dataclass(frozen=True)
class Line:
    by_driver: bool
    text: str


def conversation(
    project: Project, generator: ReplyGenerator, level: tuple[float, float] | None, sign_off: SignOff, seed: int
) -> list[Line]:
    lines: list[Line] = []
    for message, parts in _turns(project):
        sent = [line.text for line in lines if not line.by_driver]
        texts: list[list[str]] = [[]]
        for part in parts:
            name, variation = part.reply.response, project.responses.choose(part.reply.response)[0]
            text = fill(variation, part.reply.values)["text"]
            if level and may_reword(variation) and name not in project.inherited:
                known = {"news": project.responses.news(name), "template": variation["text"], **part.place}
                turn = Placement(message, "".join(sent[-1:]), openings=tuple(map(opening, sent)), **known)
                pins = sign_off.pins(name, text, variation["text"])
                text = (
                    pins[0] if pins else generator.reply_in_turn(text, *level, turn, seed, Limits(sign_off.struck)).text
                )
            if name == DISCLOSURE:
                texts += [[text], []]
            else:
                texts[-1] += filter(None, [part.reply.lead, text])
        lines += [Line(True, message), *(Line(False, " ".join(each)) for each in texts if each)]
    return lines


def _turns(project: Project) -> Iterator[tuple[str, list[composing.Part]]]:
    driver = Driver("sample", now())
    text = "hi"
    facts: list[Fact] = [Act(1.0, text, "greet")]
    for number in range(1, _MOST_TURNS):
        turn = Turn(project, driver, Message(str(number), facts=facts), now())
        yield text, composing.parts(project, play(turn))
        if number == _ASKS_AT and (entry := next(iter(project.faq.values()), None)):
            text, facts = entry.question, [Question(1.0, entry.question, entry.id)]
        elif driver.open_question == CITY:
            key, city = next(iter(project.settings.cities.items()))
            text, facts = city.name, [City(1.0, city.name, key)]
        elif step := turn.open_step:
            has_said_no = any(answer.value == "no" for answer in driver.answers)
            text, facts = _answer(turn, step, may_say_no=number >= _NOT_YET_FROM and not has_said_no)
        else:
            return


def _answer(turn: Turn, step: Step, may_say_no: bool) -> tuple[str, list[Fact]]:
    if step.holds_value:
        examples = {
            "date": (turn.today + timedelta(days=200)).isoformat(),
            "number": "20",
            "email": "driver@example.com",
            "phone": "+15125550100",
        }
        value = next(iter(step.options), examples.get(str(step.type), "Sample"))
        return held_values.shown(step, value), [Value(1.0, value, step.id, value)]
    says_no = may_say_no and step.kind in ("task", "document")
    text = "I agree" if step.kind == "consent" else "not yet" if says_no else "yes"
    return text, [StepAnswer(1.0, text, step.id, "no" if says_no else "yes", True, explicit=step.kind == "consent")]
