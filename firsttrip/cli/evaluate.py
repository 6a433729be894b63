"""The commands that measure the shipped models."""

import json
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.cli.options import CORPORA, Corpora, Encoder, Model

app = typer.Typer(help="Measure a model on held-out data.", no_args_is_help=True)

PublicCorpora = Annotated[
    Path | None, typer.Option(envvar="FIRSTTRIP_CORPORA", help="The folder of public corpora, to measure on those too.")
]


class Split(str, Enum):
    dev = "dev"
    test = "test"


def print_tables(tables: Iterable[object]) -> None:
    print(*tables, sep="\n")


@app.command()
def interpreter(corpora: PublicCorpora = None, model: Model = None, split: Split = Split.test) -> None:
    """Accuracy, F1, confidence and errors of the answer interpreter."""
    from firsttrip.studies.interpreter_figures import run
    from firsttrip.yesno import AnswerInterpreter

    print_tables(run(AnswerInterpreter(model), corpora, split.value))


@app.command()
def detector(corpora: PublicCorpora = None, model: Model = None, split: Split = Split.test) -> None:
    """Precision and recall of the question detector, beside the paper's rules."""
    from firsttrip.studies import detection
    from firsttrip.training.question_texts import written

    sets = {"SMS-style": written(split.value), **(detection.gold_acts(corpora) if corpora else {})}
    detectors = {"relaxed rules": detection.by_rule, "detector": detection.shipped_detector(model)}
    print_tables([detection.score_table("Yes-no questions", detectors, sets)])


@app.command()
def intents(split: Split = Split.test) -> None:
    """How often common questions get their answer, and off-topic texts none."""
    from firsttrip.project.project import Project
    from firsttrip.studies.intent_figures import run

    print_tables(run(Project.load(), split.value))


@app.command()
def faq(
    asked: Annotated[Path | None, typer.Argument(help="Your questions: message, and id or -. Default: ours.")] = None,
    split: Split = Split.test,
    corpora: Annotated[Path | None, typer.Option(help="Also try BANKING77 from these public corpora.")] = None,
) -> None:
    """How often a FAQ table gives the right entry, a wrong one, or one where none fits."""
    from firsttrip.errors import InputError
    from firsttrip.project.project import Project
    from firsttrip.studies import faq_figures
    from firsttrip.training.proposal_data import help_centres

    project = Project.load()
    if asked and not project.settings.faq:
        raise InputError(
            f"{project.folder / 'settings.yml'} names no faq. Name your table there, as in `faq: data/faq.csv`."
        )
    files = [(project.folder / str(project.settings.faq), asked)] if asked else help_centres(split.value)
    print_tables([faq_figures.run(project, files), *([faq_figures.banking(corpora)] if corpora else [])])


@app.command()
def turns(
    file: Annotated[Path | None, typer.Argument(help="Your turns: open, message, facts. Default: ours.")] = None,
    split: Split = Split.test,
    direct: Annotated[
        bool, typer.Option("--direct", help="Without the servers, which is several times faster.")
    ] = False,
    faults: Annotated[Path | None, typer.Option(help="A JSON Lines file to write each faulty turn to.")] = None,
    corpora: Annotated[Path | None, typer.Option(help="Also play people's messages from these public corpora.")] = None,
    drivers: Annotated[int, typer.Option(min=0, help="Also onboard this many simulated drivers.")] = 0,
) -> None:
    """Play whole turns through `serve`, and count those handled rightly, wrong records and false opt-outs."""
    from firsttrip.project.project import Project
    from firsttrip.studies import players, turn_figures
    from firsttrip.training.turns import TURNS, read_turns

    project, labelled = Project.load(), read_turns(file or TURNS / f"{split.value}.tsv")
    open_player = players.direct(project) if direct else players.Served
    verdicts = turn_figures.run(open_player, project, labelled)
    print_tables(turn_figures.tables(verdicts, "" if file or split != Split.test else turn_figures.agreement()))
    if faults:
        lines = ({"row": v.turn.place, "message": v.turn.text, "faults": v.faults} for v in verdicts if v.faults)
        faults.write_text("".join(json.dumps(line) + "\n" for line in lines))
    if corpora or drivers:
        with open_player(project) as player:
            print_tables([turn_figures.human_messages(player, corpora)] if corpora else [])
            print_tables([turn_figures.onboardings(player, drivers)] if drivers else [])


@app.command()
def generator(
    model: Model = None,
    judge: Annotated[Path | None, typer.Option(help="The folder that `firsttrip train judge` wrote.")] = None,
    split: Split = Split.test,
    replies: Annotated[Path | None, typer.Option(help="A JSON Lines file to write every reply to.")] = None,
    drivers: Annotated[
        int, typer.Option(min=0, help="In place of the contents, onboard this many simulated drivers through `serve`.")
    ] = 0,
) -> None:
    """How far the two controls move the replies, or how long and how varied whole conversations are."""
    from firsttrip.project.project import Project
    from firsttrip.social import ReplyGenerator
    from firsttrip.studies import generator_figures, players

    if not drivers:
        print_tables([generator_figures.on_contents(ReplyGenerator(model), judge, split.value, replies)])
        return
    with players.Served(Project.load(), model) as player:
        print_tables([generator_figures.in_conversations(player, drivers, replies)])


@app.command()
def scorer(corpora: PublicCorpora = None) -> None:
    """What the guard stops, and the scorer's agreement with people's ratings."""
    from firsttrip.studies.scorer_figures import correlations, guarding

    print_tables([guarding(corpora), *([correlations(corpora)] if corpora else [])])


@app.command()
def politeness(
    corpora: Corpora = CORPORA,
    transformer: Annotated[bool, typer.Option(help="Cross-validate the judge too: hours without a GPU.")] = False,
    encoder: Encoder = None,
    judge: Annotated[Path | None, typer.Option(help="A trained judge, to score the paper's examples with.")] = None,
) -> None:
    """Accuracy of the politeness models, in and across domains, and their scores of the paper's examples."""
    from firsttrip.studies.politeness import run

    print_tables(run(corpora, transformer, encoder, judge))
