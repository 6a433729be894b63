"""The commands that rerun the papers' studies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from firsttrip.cli.options import CORPORA, Corpora, Encoder, Output

app = typer.Typer(help="Rerun a paper's study and print its tables. An interrupted one resumes.", no_args_is_help=True)

Count = Annotated[int, typer.Option(min=1)]


def _report(tables: Sequence[object], folder: Path) -> None:
    text = "\n".join(map(str, tables))
    (folder / "tables.md").write_text(text, encoding="utf-8")
    print(text)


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
    from firsttrip.yesno.train_detector import ENCODER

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
