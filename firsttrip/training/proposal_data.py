"""What the reader learns to accept and turn down: values for a step, and a table's entries for a question."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from firsttrip import paths
from firsttrip.files.tables import read_table
from firsttrip.project.faq import entry_id, read_faq
from firsttrip.project.steps import Step
from firsttrip.training.turns import WRITTEN_ON, FlowStep, LabelledTurn
from firsttrip.understanding import proposals
from firsttrip.understanding.context import Context
from firsttrip.understanding.faq_index import FaqIndex
from firsttrip.understanding.packing import proposing

Labelled = tuple[LabelledTurn, Context]

_REGION = "US"


def of_values(turn: LabelledTurn, flow: Sequence[FlowStep], chance: random.Random) -> Iterator[Labelled]:
    """A step is left out if no parser finds its value, since turning all its proposals down would be a false lesson."""
    context, given = turn.context(list(flow)), turn.values
    steps = [_with_fewer_words(Step.parse_obj(step.as_setting()), chance) for step in flow]
    names = [turn.text[start:end] for kind, start, end in turn.marks_in(flow) if kind == "text"]
    words = turn.text.split()
    names += [chance.choice(words).strip(",.?!")] if words and chance.random() < 0.3 else []
    found = proposals.of_values(turn.text, sorted(set(names), key=turn.text.find), context, steps, _REGION)
    right = [each for each in found if given.get(each.step.id) in ["_".join(r.lower().split()) for r in each.readings]]
    found = [each for each in found if each.step.id not in given or any(r.step == each.step for r in right)]
    for group in proposals.in_passes(found):
        labels = [f"{at}=yes" for at, each in enumerate(group) if each in right]
        labels += [f"{at}=unclear" for at, each in enumerate(group) if f"{each.step.id}=unclear" in turn.facts]
        if labels or chance.random() < (0.8 if not given else 0.3):
            yield replace(turn, facts=(*turn.facts, *labels)), proposing(context, [each.wording for each in group])


def of_entries(chance: random.Random) -> Iterator[Labelled]:
    for table, asked in help_centres("train"):
        index = FaqIndex([*read_faq(table).values()])
        for row in read_table(asked, ["message", "id"]):
            matches, true = index.retrieve(row["message"]), entry_id(row["id"])
            matches = chance.sample(matches, len(matches))  # it is to read them, and not to learn their order
            labels = tuple(f"{at}=yes" for at, match in enumerate(matches) if match.entry == true)
            turn = LabelledTurn("", "entries", None, (), row["message"], labels)
            yield turn, proposing(Context(WRITTEN_ON), [match.wording for match in matches])


def help_centres(split: str) -> list[tuple[Path, Path]]:
    """Each made-up table, with the questions put to it."""
    asked = sorted((paths.DATA / "help_centres").glob(f"{split}_*_asked.tsv"))
    return [(file.with_name(file.name.replace("_asked", "")), file) for file in asked]


def _with_fewer_words(step: Step, chance: random.Random) -> Step:
    """Many operators give no other words for an option."""
    return step.copy(update={"options": dict.fromkeys(step.options, ())}) if chance.random() < 0.25 else step
