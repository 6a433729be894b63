"""The commands that rerun the papers' studies."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.cli.options import CORPORA, Corpora, Encoder, Output, headings
from firsttrip.errors import InputError
from firsttrip.files.progress import console

app = typer.Typer(help="Rerun a paper's study and print its tables. An interrupted one resumes.", no_args_is_help=True)

Count = Annotated[int, typer.Option(min=1)]


def _report(tables: Sequence[object], folder: Path, printed: str | None = None) -> None:
    text = "\n".join(map(str, tables))
    (folder / "tables.md").write_text(text, encoding="utf-8")
    print(printed or text)


@app.command()
def questions(
    corpora: Corpora = CORPORA,
    output: Output = Path("results/questions"),
    encoder: Encoder = None,
    examples: Annotated[int, typer.Option(min=2, help="The most turns that a classifier trains on.")] = 12_000,
    epochs: Count = 1,
) -> None:
    """Finding yes-no questions: Tables 1 and 2 of the yes-no paper."""
    from firsttrip.studies.questions import run
    from firsttrip.training.detector import ENCODER

    output.mkdir(parents=True, exist_ok=True)
    _report(run(corpora, encoder or ENCODER, examples, epochs), output)


@app.command()
def answers(
    corpora: Corpora = CORPORA,
    output: Output = Path("results/answers"),
    paper: Annotated[bool, typer.Option("--paper", help="roberta-base, all of Circa, the paper's settings.")] = False,
    encoder: Encoder = None,
    circa_pairs: Annotated[int | None, typer.Option(min=1, help="How much of Circa to train on.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="For the gold-only and merged strategies.")] = None,
    alpha: Annotated[list[float] | None, typer.Option(min=0, max=1, help="A blending factor. Repeatable.")] = None,
    m: Annotated[int | None, typer.Option(min=1, help="Blending epochs.")] = None,
    n: Annotated[int | None, typer.Option(min=0, help="Further epochs, on distant pairs alone.")] = None,
) -> None:
    """Interpreting answers: Table 4 of the yes-no paper."""
    from firsttrip.studies.answer_runs import PAPER, Settings
    from firsttrip.studies.answers import run

    given = {"encoder": encoder, "circa_pairs": circa_pairs, "epochs": epochs, "m": m, "n": n}
    changes: dict = {name: value for name, value in given.items() if value is not None}
    if encoder:
        changes["layers"] = None
    if alpha:
        changes["alphas"] = tuple(sorted(alpha))
    settings = replace(PAPER if paper else Settings(), **changes)
    output.mkdir(parents=True, exist_ok=True)
    _report(run(corpora, settings, output), output)


@app.command()
def generation(
    log: Annotated[Path | None, typer.Argument(help="A conversation log, in place of the public corpora.")] = None,
    corpora: Corpora = CORPORA,
    output: Output = Path("results/generation"),
    pairs: Count = 60_000,
    epochs: Annotated[int, typer.Option(min=1, help="At most: training stops when validation loss rises.")] = 10,
    vectors: Annotated[Path | None, typer.Option(help="Word vectors in word2vec's text or .bin format.")] = None,
) -> None:
    """Generating social replies: Tables 2 and 3 of the social-language paper, and its rating sheets."""
    from firsttrip.studies.generation import run

    output.mkdir(parents=True, exist_ok=True)
    _report(run(corpora, log, pairs, epochs, vectors, output), output)


@app.command()
def ratings(
    key: Annotated[Path, typer.Argument(help="The key that `study generation` wrote beside the sheet.")],
    sheets: Annotated[list[Path], typer.Argument(help="One filled sheet to each rater.")],
) -> None:
    """Turn filled rating sheets into Table 5 of the social-language paper."""
    from firsttrip.studies.ratings import table_5

    print(table_5(key, sheets))


@app.command()
def engagement(
    log: Annotated[Path | None, typer.Argument(help="A conversation log. Default: the public stand-ins.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the coefficients as one JSON list.")] = False,
    column: Annotated[
        list[str] | None, typer.Option(help="Your name for a column, as in time=sent_at. Repeatable.")
    ] = None,
    corpora: Corpora = CORPORA,
    output: Output = Path("results/engagement"),
    workers: Annotated[int | None, typer.Option(min=1, max=256, help="Scoring processes. Default: all cores.")] = None,
    dask: Annotated[str | None, typer.Option(help="A Dask scheduler's address, to score on.")] = None,
) -> None:
    """Social language and engagement: Table 1 of the social-language paper."""
    from firsttrip.files.log import read_log
    from firsttrip.social.bulk import score_texts
    from firsttrip.studies import engagement, engagement_public
    from firsttrip.studies.engagement_variables import variables

    if headings(column) and not log:
        raise InputError("--column needs a log.")
    score = partial(score_texts, workers=workers, scheduler=dask)
    if log:
        with console.status(f"Reading {log}"):
            messages = read_log(log, headings(column))
        frame = variables(messages, score)
        del messages
        with console.status("Fitting"):
            study = engagement.analyse(frame)
        tables = [engagement.table_1(study)]
    else:
        study = engagement_public.spotify(corpora, score)
        tables = [engagement.table_1(study, "Spotify's support tweets"), engagement_public.donations(corpora, score)]
    output.mkdir(parents=True, exist_ok=True)
    engagement.plot(study, output / "coefficients.png")
    for warning in study.warnings:
        console.print(f"Warning: {warning}", style="bold red")
    if as_json:
        console.print("\n".join([engagement.CAVEAT, *study.notes]))
    _report(tables, output, json.dumps(study.coefficients(), indent=1) if as_json else None)
    console.print(f"Wrote tables.md and coefficients.png in {output}.")
