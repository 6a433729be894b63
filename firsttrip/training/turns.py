"""Whole turns with their context and their facts, in the format that data/turns/README.md gives."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.tables import read_table
from firsttrip.understanding.context import Context, StepInView
from firsttrip.understanding.packing import ACTS

TURNS = paths.DATA / "turns"
SHIPPED_FLOW = "rides"
WRITTEN_ON = date(2027, 1, 1)

_MARK = re.compile(r"\{(q|city|date|age)\|([^{}]*)\}")
_FACT = re.compile(r"\w+=(?:yes|no|unclear)|\w+:=\S+|city=\w+|faq:\w+(?:@\w+)?|(?:about|skip|photo):\w+")
_CUES = {"city=": "city", "faq:": "question", "listed": "list", "photo:": "photo"}


@dataclass(frozen=True)
class FlowStep:
    id: str
    kind: str
    name: str
    question: str
    holds: str = ""

    def as_setting(self) -> dict[str, object]:
        """`holds` is a type, or options such as `van: minivan, cargo van | truck`."""
        setting: dict[str, object] = {"id": self.id, "kind": self.kind, "name": self.name}
        if self.kind == "choice":
            options = (option.partition(":") for option in self.holds.split("|"))
            setting["options"] = {key.strip(): re.findall(r"[^, ][^,]*", words.strip()) for key, _, words in options}
        return setting | ({"type": self.holds} if self.kind == "value" else {})


@dataclass(frozen=True)
class LabelledTurn:
    """`marked` is the message as the file has it, with its photos and marks."""

    flow: str
    kind: str
    open: str | None
    last: tuple[str, ...]
    marked: str
    facts: tuple[str, ...]
    place: str = ""

    @property
    def photos(self) -> int:
        return self.marked.count("<photo>")

    @property
    def text(self) -> str:
        return _MARK.sub(r"\2", self._without_photos)

    @property
    def marks(self) -> list[tuple[str, int, int]]:
        """Each mark's kind, and where it starts and ends in `text`."""
        found = list(_MARK.finditer(marked := self._without_photos))
        starts = [len(_MARK.sub(r"\2", marked[: mark.start()])) for mark in found]
        return [(mark[1], start, start + len(mark[2])) for mark, start in zip(found, starts, strict=True)]

    @property
    def values(self) -> dict[str, str]:
        return dict(fact.partition(":=")[::2] for fact in self.facts if ":=" in fact)

    def marks_in(self, flow: Sequence[FlowStep]) -> list[tuple[str, int, int]]:
        """With the values of the flow's free text steps, wherever they stand."""
        given = [self.values[step.id] for step in flow if step.holds == "text" and step.id in self.values]
        found = (re.search(r"[\W_]*".join(re.findall(r"[^\W_]", value)), self.text, re.I) for value in given)
        return [*(("text", *each.span()) for each in found if each), *self.marks]

    @property
    def _without_photos(self) -> str:
        return self.marked.replace("<photo>", "").replace("\\n", "\n").strip()

    def context(self, steps: list[FlowStep]) -> Context:
        ids = [step.id for step in steps]
        reached = ids.index(self.open) if self.open in ids else 0 if self.open == "city" else len(ids)
        in_view = tuple(
            StepInView(
                step.id,
                step.name,
                step.question,
                done=any(event.startswith((f"{step.id}=yes", f"{step.id}:=")) for event in self.last)
                or (at < reached and f"{step.id}=no" not in self.last),
                recent=any(event.startswith((f"{step.id}=", f"{step.id}:=")) for event in self.last),
                has_photo=f"photo:{step.id}" in self.last,
            )
            for at, step in enumerate(steps)
        )
        question = next((step.question for step in steps if step.id == self.open), "")
        cues = tuple(cue for start, cue in _CUES.items() if any(event.startswith(start) for event in self.last))
        return Context(WRITTEN_ON, self.open, question, in_view, cues, photos=self.photos)


def read_turns(path: Path) -> list[LabelledTurn]:
    def words(cell: str) -> tuple[str, ...]:
        return tuple(word for word in cell.lower().split() if word != "-")

    turns = [
        LabelledTurn(
            row["flow"].strip(),
            row["kind"].strip() or "all",
            next(iter(words(row["open"])), None),
            words(row["last"]),
            row["message"],
            words(row["facts"]),
            row.place,
        )
        for row in read_table(path, ["open", "message", "facts"], ["flow", "kind", "last"])
    ]
    for turn in turns:
        if unknown := [fact for fact in turn.facts if fact not in ACTS and not _FACT.fullmatch(fact)]:
            raise InputError(f"{turn.place}: {unknown[0]!r} is not a fact. Write one such as license=yes or status.")
    return turns


def read_flows() -> dict[str, list[FlowStep]]:
    flows = defaultdict(list)
    for file in sorted((TURNS / "flows").glob("*.tsv")):
        for row in read_table(file, ["flow", "step", "kind", "name", "question"], ["holds"]):
            flows[row["flow"]].append(FlowStep(row["step"], row["kind"], row["name"], row["question"], row["holds"]))
    return dict(flows)
