"""What the reader of whole messages learns from, drawn anew for each epoch."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from firsttrip import paths
from firsttrip.files.tables import read_table
from firsttrip.text.plain import plain
from firsttrip.training import augmenting, intents, proposal_data
from firsttrip.training.corpora import circa, persuasion, requests, star, twitter_yn
from firsttrip.training.pairs import written_for_training
from firsttrip.training.turns import SHIPPED_FLOW, TURNS, FlowStep, LabelledTurn, read_flows, read_turns
from firsttrip.understanding.context import Context

_ACT_OF_INTENT = {
    **{"greet": "greet", "thank": "thanks", "goodbye": "goodbye", "complain": "complaint", "opt_out": "opt_out"},
    **{"ask_status": "status", "ask_person": "person", "ask_help": "help", "ask_web_link": "web_link"},
    **{"other_language": "foreign", "acknowledge": ""},
}
_SOUNDS_RELEVANT = re.compile(
    r"\b(?:cars?|insur|licen|done|did|already|yet|sent|finish|pass|test|photo|cancel|stop|years?|text|tr[yi]|app\b|work(?:s|ed|ing))"
)
_MIGHT_ANSWER = re.compile(r"(?:yes|yeah?|yep|no|nope|not|sure|ok|okay|i (?:did|have|do|am|will|would|dont|agree))\b")
_RARE_ACTS = {"person", "opt_out", "give_up", "withdraw", "help", "repeat", "retract", "follow_up", "later"}
_PAIR_FILES = (
    *("core_steps", "eligibility_and_history", "vehicle_and_documents", "hard_cases", "unrelated"),
    *("stories", "stories_work", "stories_inferred"),
)
_LEAVE_IT_OPEN = ("uninformative", "condition", "intricate")
_LOOK_ALIKE_REPEATS = 4  # the few turns that lie closest to a boundary stand in every epoch, however short
_HELD_OUT = ("dev", "test", "values_dev", "values_test")
_COURTESIES = ("greet", "thanks", "goodbye")


@dataclass(frozen=True)
class Example:
    """Without `whole`, only the steps' labels are known, and that it is no opt-out if it answers nothing."""

    turn: LabelledTurn
    context: Context
    whole: bool = True
    marks: Sequence[tuple[str, int, int]] = ()


class Sampler:
    def __init__(self, corpora: Path | None, seed: int = 0) -> None:
        self._chance, self._flows = random.Random(seed), read_flows()
        held_out = {plain(turn.text) for split in _HELD_OUT for turn in read_turns(TURNS / f"{split}.tsv")}
        written = [turn for file in sorted((TURNS / "train").glob("*.tsv")) for turn in read_turns(file)]
        written = [turn for turn in written if _is_new(turn.text, held_out)]
        with_values = {name for name, flow in self._flows.items() if any(s.kind == "value" for s in flow)}
        self.written = [turn for turn in written if turn.flow not in with_values]
        self._with_values = [turn for turn in written if turn.flow in with_values]
        self._look_alikes = [turn for turn in self.written if "look_alikes" in turn.place]
        self._flow_names = sorted({turn.flow for turn in self.written})
        self._pairs = written_for_training(_PAIR_FILES)
        examples = zip(*intents.read_examples(paths.DATA), strict=True)
        self._intents = [(text, intent) for text, intent in examples if _is_new(text, held_out)]
        self._human = _answering_nothing(corpora) if corpora else []
        strays = (row for file in sorted((TURNS / "strays").glob("*.tsv")) for row in read_table(file, ["message"]))
        self._strays = [row["message"] for row in strays if _is_new(row["message"], held_out)]

    def epoch(self, share: float, all_steps: float) -> list[Example]:
        """`share` of the written turns, and the rest in proportion. `all_steps` of them show their whole flow."""
        chance = self._chance
        written = chance.sample(self.written, round(share * len(self.written)))
        tenth = len(written) // 10
        relevant = [text for text in self._human if _SOUNDS_RELEVANT.search(text.lower())]
        nothing = [text for pool in (self._human, relevant) for text in chance.sample(pool, min(len(pool), tenth // 2))]
        nothing += chance.sample(self._strays, round(share * len(self._strays)))
        written += self._look_alikes * _LOOK_ALIKE_REPEATS
        rare = [turn for turn in written if not _RARE_ACTS.isdisjoint(turn.facts) or "skip:" in " ".join(turn.facts)]
        turns = [*map(self._varied, written + rare[::2]), *self._joined(tenth), *self._from_intents(2 * tenth // 3)]
        turns += self._with_strays(tenth // 4)
        turns += map(self._varied, self._with_values)
        return [
            *(Example(t, self._context(t, all_steps), marks=t.marks_in(self._flows[t.flow])) for t in turns),
            *(Example(*each, whole=False) for each in self._proposals()),
            *(Example(turn := self._anywhere(text), self._context(turn, all_steps), whole=False) for text in nothing),
            *self._from_pairs(tenth),
        ]

    def _proposals(self) -> Iterator[proposal_data.Labelled]:
        """Texts meant for someone else give no value, whatever numbers and dates they hold."""
        chance, flows = self._chance, sorted({turn.flow for turn in self._with_values})
        strays = chance.sample(self._strays, min(len(self._strays), len(self._with_values) // 10))
        for turn in [*self._with_values, *(self._anywhere(text, (), chance.choice(flows)) for text in strays)]:
            yield from proposal_data.of_values(self._varied(turn), self._flows[turn.flow], chance)
        yield from proposal_data.of_entries(chance)

    def _varied(self, turn: LabelledTurn) -> LabelledTurn:
        if _stands_alone(turn) and self._chance.random() < 0.4:
            turn = self._anywhere(turn.marked, turn.facts, turn.flow)
        if turn.values and turn.kind != "choice":  # a slip would change the value
            return turn
        if self._chance.random() < 0.15:
            turn = replace(turn, marked=augmenting.mistype(turn.marked, self._chance)) if not turn.photos else turn
        if self._chance.random() < 0.15:
            turn = replace(turn, marked=re.sub(r"[?,]|\.(?!\d)", "", turn.marked))
        return turn

    def _joined(self, count: int) -> Iterator[LabelledTurn]:
        """A turn, followed by news of a step that it does not speak of."""
        alone = [turn for turn in self.written if _stands_alone(turn)]
        firsts = [turn for turn in self.written if turn.facts and len(turn.text) < 70 and turn.kind != "opt_out"]
        for first in self._chance.sample(firsts, count):
            taken = _steps_in(first.facts)
            seconds = [t for t in alone if t.flow == first.flow and len(t.text) < 70 and not _steps_in(t.facts) & taken]
            if seconds and not first.photos and not {*first.facts} & {*_COURTESIES}:
                second, link = self._chance.choice(seconds), self._chance.choice([". ", ", ", " and ", " also ", " "])
                yield replace(first, marked=first.marked + link + second.marked, facts=first.facts + second.facts)

    def _with_strays(self, count: int) -> Iterator[LabelledTurn]:
        """News of a step still counts beside talk of something else."""
        news = [turn for turn in self.written if _stands_alone(turn) and len(turn.text) < 90 and not turn.photos]
        strays = [text for text in self._strays if "?" not in text and len(text) < 90]
        for turn in self._chance.sample(news, min(count, len(news))):
            parts = self._chance.sample([turn.marked, self._chance.choice(strays).rstrip(".!")], 2)
            yield replace(turn, marked=". ".join(parts))

    def _from_intents(self, count: int) -> Iterator[LabelledTurn]:
        usable = [each for each in self._intents if each[1] in _ACT_OF_INTENT or each[1].startswith("faq_")]
        weights = [0.3 if intent.startswith("faq_") else 2 if "other" in intent else 1 for _, intent in usable]
        for text, intent in self._chance.choices(usable, weights, k=count):
            if intent.startswith("faq_"):
                yield self._anywhere(f"{{q|{text}}}", ("faq:any", "about:?"), SHIPPED_FLOW)
            else:
                yield self._anywhere(text, tuple(_ACT_OF_INTENT[intent].split()), SHIPPED_FLOW)

    def _from_pairs(self, count: int) -> Iterator[Example]:
        """So that it keeps what the interpreter knows."""
        for pair in self._chance.sample(self._pairs, min(count, len(self._pairs))):
            label = pair.label if pair.label != "middle" else "unclear" if pair.kind in _LEAVE_IT_OPEN else "none"
            flow = self._flows[self._chance.choice(self._flow_names)]
            tasks = [step for step in flow if step.kind == "task" and flow is not self._flows[SHIPPED_FLOW]]
            steps = [*self._chance.sample(tasks, min(len(tasks), 2)), FlowStep("asked", "task", "", pair.question)]
            last = (f"{steps[0].id}=yes",) if len(steps) > 1 else ()
            turn = LabelledTurn("", "pair", "asked", last, pair.answer, (f"asked={label}",))
            yield Example(turn, turn.context([steps[0], *steps[:0:-1]]), whole=False)

    def _anywhere(self, marked: str, facts: tuple[str, ...] = (), flow: str = "") -> LabelledTurn:
        flow = flow or self._chance.choice([SHIPPED_FLOW, self._chance.choice(self._flow_names)])
        ids = ["city", *(step.id for step in self._flows[flow]), None]
        at = self._chance.randrange(len(ids))
        value = "austin" if at == 1 else self._chance.choice(["yes", "yes", "no"])
        return LabelledTurn(flow, "made", ids[at], (f"{ids[at - 1]}={value}",) if at else (), marked, facts)

    def _context(self, turn: LabelledTurn, all_steps: float) -> Context:
        """Most rows leave out some of the steps that do not matter, which makes them a third shorter."""
        context, spoken_of = turn.context(self._flows[turn.flow]), _steps_in(turn.facts)
        if self._chance.random() < all_steps or len(spoken_of) > 3:
            return context
        kept = spoken_of | _steps_in(turn.last) | {turn.open, *(s.id for s in self._chance.sample(context.steps, 2))}
        return replace(context, steps=tuple(step for step in context.steps if step.id in kept))


def _answering_nothing(corpora: Path) -> list[str]:
    """What people wrote to other assistants, and to each other."""
    dialogues = [*persuasion.read(corpora), *star.read(corpora)]
    said = [turn.text for dialogue in dialogues for turn in dialogue.turns if turn.speaker != "agent"]
    # Answers to other questions sound most like answers. The short ones would fit any question.
    pairs = [*circa.read(corpora).train, *twitter_yn.read(corpora, "train")]
    said += [pair.answer for pair in pairs if len(pair.answer.split()) > 5]
    texts = sorted({text for text in said + requests.read(corpora) if 4 < len(text.split()) < 45})
    return [text for text in texts if not _MIGHT_ANSWER.match(plain(text)) and "{" not in text]


def _is_new(text: str, held_out: set[str]) -> bool:
    """A text as short as "not yet" belongs to everyone."""
    return plain(text) not in held_out or len(text.split()) < 4


def _steps_in(facts: tuple[str, ...]) -> set[str]:
    return {fact.partition("=")[0].rstrip(":").rpartition(":")[2] for fact in facts if "=" in fact or ":" in fact}


def _stands_alone(turn: LabelledTurn) -> bool:
    """News that names its step, and so means the same under any question."""
    return turn.kind == "other_step" and _steps_in(turn.facts).isdisjoint({turn.open, "city", *_steps_in(turn.last)})
