"""The commands that rerun the papers' studies."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.cli.options import CORPORA, Corpora, Encoder, Generator, Output, headings
from firsttrip.errors import InputError
from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import console

app = typer.Typer(help="Rerun a paper's study and print its tables. An interrupted one resumes.", no_args_is_help=True)

Count = Annotated[int, typer.Option(min=1)]
Full = Annotated[bool, typer.Option("--full", help="A whole encoder, 10,000 distant pairs and 3 seeds.")]
Paper = Annotated[bool, typer.Option("--paper", help="roberta-base, all of Circa, the paper's settings.")]
PairsToASet = Annotated[int, typer.Option(min=1, help="How many pairs of each test set to read.")]
Answers = Annotated[Path, typer.Option("--answers", help="The folder of `study answers`, for its best model's row.")]

_PROMPTED = ["google/flan-t5-small", "google/flan-t5-base"]
_NLI = "facebook/bart-large-mnli"


class Rows(str, Enum):
    headline = "headline"
    both_gold = "both-gold"
    all = "all"


def _report(tables: Sequence[Table], folder: Path | None, printed: str | None = None) -> None:
    from firsttrip.studies import results

    if folder:
        results.save(tables, folder)
    print(printed or "\n".join(map(str, tables)))


def _count_or_all(flag: str, given: str, least: int = 2) -> int | None:
    if given == "all":
        return None
    if not given.isdecimal() or int(given) < least:
        raise InputError(f"{flag} must be a number of at least {least}, or all, not {given!r}.")
    return int(given)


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
    paper: Paper = False,
    full: Full = False,
    encoder: Encoder = None,
    circa_pairs: Annotated[int | None, typer.Option(min=1, help="How much of Circa to train on.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="For the gold-only and merged strategies.")] = None,
    alpha: Annotated[list[float] | None, typer.Option(min=0, max=1, help="A blending factor. Repeatable.")] = None,
    m: Annotated[int | None, typer.Option(min=1, help="Blending epochs.")] = None,
    n: Annotated[int | None, typer.Option(min=0, help="Further epochs, on distant pairs alone.")] = None,
    layers: Annotated[str | None, typer.Option(help="How many of the encoder's layers to keep, or all.")] = None,
    distant_pairs: Annotated[str | None, typer.Option(help="How many to draw from every corpus, or all.")] = None,
    test_pairs: Annotated[str | None, typer.Option(help="How many of each test set to read, or all.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="How often to run the three headline rows.")] = None,
    rows: Annotated[Rows | None, typer.Option(help="both-gold adds the in-domain rows and Table 6.")] = None,
    rate: Annotated[float | None, typer.Option(min=0, max=1, help="The learning rate.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=8, max=512, help="Where a pair is cut.")] = None,
    bfloat16: Annotated[bool, typer.Option("--bfloat16", help="Train in bfloat16, on a CPU that has it.")] = False,
    answers_folder: Answers = Path("results/answers"),
) -> None:
    """Interpreting answers: Tables 4 and 6 of the yes-no paper, or with a BART as the encoder, Table 14."""
    from firsttrip.studies.answer_settings import FULL, PAPER, Settings

    if paper and full:
        raise InputError("--paper and --full are two sizes of the study. Give one of them.")
    given = {"encoder": encoder, "circa_pairs": circa_pairs, "epochs": epochs, "m": m, "n": n, "seeds": seeds}
    changes: dict = {name: value for name, value in given.items() if value is not None}
    if rows:
        changes["rows"] = rows.value
    if encoder or layers:
        changes["layers"] = _count_or_all("--layers", layers or "all", least=1)
    if distant_pairs:
        changes |= {"every_corpus": True, "distant_pairs": _count_or_all("--distant-pairs", distant_pairs)}
    if test_pairs:
        changes["most_pairs"] = _count_or_all("--test-pairs", test_pairs)
    if alpha:
        changes["alphas"] = tuple(sorted(alpha))
    size = PAPER if paper else FULL if full else Settings()
    settings = replace(size, rate=rate or size.rate, max_tokens=max_tokens or size.max_tokens, bfloat16=bfloat16)

    from firsttrip.studies.answers import run

    output.mkdir(parents=True, exist_ok=True)
    _report(run(corpora, replace(settings, **changes), output, answers_folder), output)


@app.command()
def errors(
    sheet: Annotated[Path, typer.Argument(help="A filled copy of the errors-sheet.csv that `study answers` wrote.")],
    labelled_by_model: Annotated[str | None, typer.Option(help="The model that filled it in, if one did.")] = None,
    output: Output = Path("results/errors"),
) -> None:
    """Turn a filled sheet of errors into Table 5 of the yes-no paper."""
    from firsttrip.studies.answer_errors import table_5

    _report([table_5(sheet, labelled_by_model)], output)


@app.command()
def prompting(
    corpora: Corpora = CORPORA,
    output: Output = Path("results/prompting"),
    model: Annotated[
        list[str] | None, typer.Option(help="A hub name, a folder, or a name at --address. Repeatable.")
    ] = None,
    address: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible address. Its key goes in FIRSTTRIP_PROMPT_KEY.")
    ] = None,
    billions: Annotated[float | None, typer.Option(min=0, help="The parameters of the model at --address.")] = None,
    pairs: PairsToASet = 240,
    answers_folder: Answers = Path("results/answers"),
) -> None:
    """Prompting language models with 0 and 4 examples: Table 7 of the yes-no paper."""
    from firsttrip.studies.chat_server import ChatServer
    from firsttrip.studies.prompting import Model, run
    from firsttrip.studies.prompts import NEW_TOKENS

    if address and not model:
        raise InputError("--address needs --model, with the name that the server knows the model by.")
    if billions and not (address and len(model or []) == 1):
        raise InputError("--billions is the size of one model. Give it with --address and one --model.")

    def load(name: str) -> Model:
        if address:
            size = round(billions * 1e9) if billions else None
            return ChatServer(address, name, NEW_TOKENS, size, os.environ.get("FIRSTTRIP_PROMPT_KEY"))
        from firsttrip.training.language_model import LanguageModel

        return LanguageModel(name, NEW_TOKENS)

    _report(run(corpora, model or _PROMPTED, load, pairs, answers_folder, output), output)


@app.command()
def untuned(
    corpora: Corpora = CORPORA,
    output: Output = Path("results/untuned"),
    model: Annotated[str, typer.Option(help="An NLI model: a hub name or a folder.")] = _NLI,
    pairs: PairsToASet = 240,
    answers_folder: Answers = Path("results/answers"),
) -> None:
    """An NLI model that was not trained on answers, as a row of Table 14 of the yes-no paper."""
    from firsttrip.studies.untuned import run

    _report(run(corpora, model, pairs, answers_folder, output), output)


@app.command()
def generation(
    log: Annotated[Path | None, typer.Argument(help="A conversation log, in place of the public corpora.")] = None,
    corpora: Corpora = CORPORA,
    output: Output = Path("results/generation"),
    pairs: Count = 60_000,
    epochs: Annotated[int, typer.Option(min=1, help="At most: training stops when validation loss rises.")] = 50,
    vectors: Annotated[Path | None, typer.Option(help="Word vectors in word2vec's text or .bin format.")] = None,
    generator: Generator = None,
) -> None:
    """Generating social replies: Tables 2 and 3 of the social-language paper, and its rating sheets."""
    from firsttrip.studies.generation import run

    output.mkdir(parents=True, exist_ok=True)
    _report(run(corpora, log, pairs, epochs, vectors, output, generator), output)


@app.command()
def ratings(
    key: Annotated[Path, typer.Argument(help="The key that `study generation` wrote beside the sheet.")],
    sheets: Annotated[list[Path], typer.Argument(help="One filled sheet to each rater.")],
    rated_by_model: Annotated[str | None, typer.Option(help="The model that filled them in, if one did.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A folder to keep the table in.")] = None,
) -> None:
    """Turn filled rating sheets into Table 5 of the social-language paper."""
    from firsttrip.studies.ratings import table_5

    _report([table_5(key, sheets, rated_by_model)], output)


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
        tables: list[Table] = [engagement.table_1(study)]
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


@app.command("all")
def every_study(
    corpora: Corpora = CORPORA,
    output: Output = Path("results"),
    toy: Annotated[bool, typer.Option("--toy", help="Try every study on a few rows, in the folder toy.")] = False,
    full: Full = False,
    paper: Paper = False,
    encoder: Encoder = None,
    bart: Annotated[str | None, typer.Option(help="A BART to train for Table 14, as facebook/bart-base.")] = None,
    prompted: Annotated[list[str] | None, typer.Option(help="A model for Table 7. Repeatable.")] = None,
    nli: Annotated[str | None, typer.Option(help="The untuned NLI model for Table 14.")] = None,
    page_only: Annotated[bool, typer.Option("--page-only", help="Run nothing, and show what has finished.")] = False,
) -> None:
    """Run each study that has no results yet, and write one page with the papers' tables beside ours."""
    from firsttrip.studies import page, results

    if toy + full + paper > 1:
        raise InputError("--toy, --full and --paper are three sizes of the studies. Give one of them.")
    output = output / "toy" if toy else output
    trained = partial(answers, corpora, paper=paper, full=full, answers_folder=output / "answers")
    studies: dict[str, Callable[[Path], None]] = {
        "engagement": lambda folder: engagement(corpora=corpora, output=folder),
        "questions": lambda folder: questions(corpora, folder),
        "answers": lambda folder: trained(folder, encoder=encoder),
        "prompting": lambda folder: prompting(corpora, folder, prompted, answers_folder=output / "answers"),
        "untuned": lambda folder: untuned(corpora, folder, nli or _NLI, answers_folder=output / "answers"),
        "generation": lambda folder: generation(corpora=corpora, output=folder),
    }
    if bart:
        studies["bart"] = lambda folder: trained(folder, encoder=bart, rows=Rows.headline)
    if toy:
        studies |= _toy_studies(corpora, output, encoder, bart, prompted, nli)
    # What is there may be of another size or model. These resume run by run, so nothing is trained twice.
    asked_for: dict[str, object] = {"answers": full or paper or encoder, "bart": bart}
    asked_for |= {"prompting": prompted or asked_for["answers"], "untuned": nli or asked_for["answers"]}
    output.mkdir(parents=True, exist_ok=True)
    try:
        for name, study in studies.items():
            if not page_only and (asked_for.get(name) or not (output / name / results.FILE).exists()):
                console.print(f"Running the study {name}.")
                (output / name).mkdir(exist_ok=True)
                study(output / name)
    finally:  # a study that fails should not hide those that finished
        warning = "This is a trial at toy size. Its figures and findings mean nothing." if toy else ""
        (output / "studies.html").write_text(page.render(output, warning), encoding="utf-8")
        console.print(f"Wrote {output / 'studies.html'}.")


def _toy_studies(
    corpora: Path, output: Path, encoder: str | None, bart: str | None, prompted: list[str] | None, nli: str | None
) -> dict[str, Callable[[Path], None]]:
    from firsttrip.studies import toy

    pairs, best = toy.PAIRS, output / "answers"
    studies: dict[str, Callable[[Path], None]] = {
        "engagement": lambda folder: _report(toy.engagement_study(corpora, folder), folder),
        "questions": lambda folder: _report(toy.question_study(corpora, encoder), folder),
        "answers": lambda folder: _report(toy.answer_study(corpora, encoder, "both-gold", folder), folder),
        "prompting": lambda folder: prompting(corpora, folder, prompted or _PROMPTED[:1], None, None, pairs, best),
        "untuned": lambda folder: untuned(corpora, folder, nli or toy.NLI, pairs, best),
        "generation": lambda folder: generation(corpora=corpora, output=folder, pairs=toy.REPLIES, epochs=1),
    }
    if bart:
        studies["bart"] = lambda folder: _report(toy.answer_study(corpora, bart, "headline", folder), folder)
    return studies
