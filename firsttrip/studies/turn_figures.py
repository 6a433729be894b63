"""How the assistant handles whole turns."""

import json
import random
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean

from firsttrip.errors import InputError
from firsttrip.files.markdown_table import Table
from firsttrip.files.tables import read_table
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.project import Project
from firsttrip.studies import simulated_drivers, turn_scores
from firsttrip.studies.players import Player
from firsttrip.studies.turn_scores import Verdict
from firsttrip.training.corpora import dailydialog, twcs
from firsttrip.training.metrics import share
from firsttrip.training.turns import SHIPPED_FLOW, TURNS, FlowStep, LabelledTurn, read_flows, read_turns

_OF_EACH_CORPUS = 1000
_CLOSE_TO_HOME = re.compile(r"\b(?:cars?|papers?|paperwork|documents?|licen[sc]e|insurance|inspect\w*|done)\b", re.I)
_POLAR = r"\W*(?:yes|yeah?|yep|yup|sure|no|nope)\b"
_UNSCORED = ("about:", "follow_up", "greet", "thanks", "goodbye", "complaint")


def run(open_player: Callable[[Project], Player], project: Project, turns: Sequence[LabelledTurn]) -> list[Verdict]:
    """A turn of one of the made-up flows is played in a copy of the project that has those steps."""
    verdicts, flows = [], read_flows()
    _check_steps([turn for turn in turns if turn.flow not in flows or turn.flow == SHIPPED_FLOW], project)
    for flow in dict.fromkeys(turn.flow for turn in turns):
        with _with_steps(project, flows.get(flow) if flow != SHIPPED_FLOW else None) as its, open_player(its) as player:
            verdicts += player.each(partial(turn_scores.play, player), [turn for turn in turns if turn.flow == flow])
    return verdicts


def tables(verdicts: Sequence[Verdict], note: str = "") -> list[Table]:
    groups = {kind: [v for v in verdicts if v.turn.kind == kind] for kind in sorted({v.turn.kind for v in verdicts})}
    groups["flows never trained on"] = [v for v in verdicts if v.turn.flow not in (SHIPPED_FLOW, "")]
    rows = [
        [name, len(group), share(sum(not verdict.faults for verdict in group), len(group))]
        for name, group in (groups | {"all": list(verdicts)}).items()
        if group
    ]
    real = [v for v in verdicts if "opt_out" in v.turn.facts]
    others = [v for v in verdicts if "opt_out" not in v.turn.facts]
    counts = {
        "Turns whose only fault is to ask back": [v.only_asked_back for v in verdicts],
        "Turns that write a wrong record": [v.has("wrong record") for v in verdicts],
        "Turns that give a wrong answer": [v.has("wrong answer") for v in verdicts],
        "False opt-outs": [v.has("false opt-out") for v in others],
        "Real opt-outs honoured at once": [v.opted_out for v in real],
        "Real opt-outs honoured or asked about": [v.opted_out or v.asked_about_opt_out for v in real],
    }
    if given := [(v, fact.partition(":=")[0]) for v in verdicts for fact in v.turn.facts if ":=" in fact]:
        counts["Choices and values read rightly"] = [
            not (v.has(f"missed {step}") or v.has(f"wrong record: {step}=")) for v, step in given
        ]
    return [
        Table("Turns wholly right, with 95% intervals", ["Kind", "Turns", "Share"], rows, note),
        _shares("Faults and opt-outs", counts),
    ]


def agreement() -> str:
    again = [row["facts"].split() for row in read_table(TURNS / "test_relabelled.tsv", ["number", "facts"])]

    def scored(facts: Sequence[str]) -> set[str]:
        return {fact.partition("@")[0] for fact in facts if fact != "-" and not fact.startswith(_UNSCORED)}

    same = [
        scored(turn.facts) == scored(facts) for turn, facts in zip(read_turns(TURNS / "test.tsv"), again, strict=True)
    ]
    return (
        f"Model-written and model-labelled. A second, blind model labelling agreed on {sum(same):,} of {len(same):,}."
    )


def human_messages(player: Player, corpora: Path) -> Table:
    """Texts that answer nothing, each under a step drawn at random. All that speak of cars or papers are among them."""
    chance, log = random.Random(0), twcs.read(corpora)
    tweets = {re.sub(r"@\w+ ?", "", log.text.names[code]) for code in log.text.codes[~log.by_agent]}
    lines = {turn.text for dialogue in dailydialog.read(corpora) for turn in dialogue.turns}
    steps = [step.id for step in read_flows()[SHIPPED_FLOW]]
    counts = {}
    for name, pool in (("customers' tweets", tweets), ("DailyDialog", lines)):
        # One that opens with a yes or a no does answer whatever was asked.
        texts = sorted(text for text in pool if len(text.split()) > 3 and not re.match(_POLAR, text, re.I))
        chance.shuffle(texts)
        texts.sort(key=lambda text: not _CLOSE_TO_HOME.search(text))
        turns = []
        for text in texts[:_OF_EACH_CORPUS]:
            at = chance.randrange(len(steps))
            last = f"{steps[at - 1]}=yes" if at else "city=austin"
            turns.append(LabelledTurn(SHIPPED_FLOW, name, steps[at], (last,), text, ()))
        verdicts = player.each(partial(turn_scores.play, player), turns)
        counts[f"{name}: change a record"] = [verdict.has("wrong record") for verdict in verdicts]
        counts[f"{name}: opt out"] = [verdict.opted_out for verdict in verdicts]
    return _shares("People's messages that answer nothing", counts)


def onboardings(player: Player, count: int) -> Table:
    played = player.each(partial(simulated_drivers.onboard, player), range(count))
    row = [count, share(sum(each.ends_true for each in played), count), mean(each.texts for each in played)]
    return Table("Whole onboardings by simulated drivers", ["Drivers", "End with the true record", "Texts each"], [row])


def _check_steps(turns: Sequence[LabelledTurn], project: Project) -> None:
    """Before anything is played, since a mistyped step would count as the assistant's fault."""
    ids = [step.id for step in project.settings.steps]
    for turn in turns:
        named = [found[1] for fact in (*turn.facts, *turn.last) if (found := re.match(r"(\w+):?=", fact))]
        if unknown := [name for name in (turn.open, *named) if name not in (*ids, "city", "photo", None)]:
            raise InputError(f"{turn.place}: {unknown[0]} is no step of the project. Use one of {', '.join(ids)}.")


def _shares(title: str, counts: dict[str, list[bool]]) -> Table:
    rows = [[name, f"{sum(each):,} of {len(each):,}", share(sum(each), len(each))] for name, each in counts.items()]
    return Table(title, ["Measure", "Count", "Share"], rows)


@contextmanager
def _with_steps(project: Project, steps: list[FlowStep] | None) -> Iterator[Project]:
    if not steps:
        yield project
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(project.folder / "data", folder / "data", ignore=shutil.ignore_patterns("*.tsv", "*.jsonl"))
        for file in project.folder.glob("*.yml"):
            shutil.copy(file, folder)
        settings, domain = read_yaml(folder / "settings.yml"), read_yaml(folder / "domain.yml")
        if table := project.settings.faq:
            settings["faq"] = str(project.folder / table)
        settings["steps"] = [step.as_setting() for step in steps]
        for step in steps:
            domain["responses"][f"utter_ask_{step.id}"] = [{"text": step.question, "metadata": {"reword": False}}]
            domain["responses"][f"utter_help_{step.id}"] = [{"text": f"We need your {step.name}."}]
        (folder / "settings.yml").write_text(json.dumps(settings))
        (folder / "domain.yml").write_text(json.dumps(domain))
        yield Project.load(folder)
