"""The commands that print one JSON object for each row of a file."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from firsttrip.cli.options import Model
from firsttrip.files.progress import track
from firsttrip.files.tables import read_table

File = Annotated[Path, typer.Argument(help="A CSV, TSV, JSON Lines, Parquet or xlsx file.")]
Item = TypeVar("Item")


def detect(file: File, model: Model = None) -> None:
    """Find yes-no questions. Column: text."""
    from firsttrip.yesno import QuestionDetector

    rows, detector = read_table(file, ["text"]), QuestionDetector(model)
    _print_each(rows, lambda row: detector.detect(row["text"]))


def interpret(
    file: File,
    model: Model = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="The probability that is confident.")] = None,
) -> None:
    """Read answers as yes, no or middle. Columns: question, answer."""
    from firsttrip.yesno.interpreter import THRESHOLD, AnswerInterpreter

    rows = read_table(file, ["question", "answer"])
    interpreter = AnswerInterpreter(model, THRESHOLD if threshold is None else threshold)
    _print_each(rows, lambda row: interpreter.interpret(row["question"], row["answer"]))


def score(file: File, svm: Annotated[bool, typer.Option("--svm", help="By the paper's SVM.")] = False) -> None:
    """Measure politeness and positivity. Column: text."""
    from firsttrip.social import SocialScorer

    rows, scorer = read_table(file, ["text"]), SocialScorer(svm=svm)
    _print_each(rows, lambda row: scorer.score(row["text"]))


def reply(file: File, model: Model = None, seed: int = 0) -> None:
    """Word contents at target levels. Columns: content, politeness, positivity, and optionally message."""
    from firsttrip.social import ReplyGenerator

    requests = [
        (row["content"], row.number("politeness", 0, 1), row.number("positivity", 0, 1), row["message"])
        for row in read_table(file, ["content", "politeness", "positivity"], ["message"])
    ]
    generator = ReplyGenerator(model)
    _print_each(requests, lambda request: generator.reply(*request, seed=seed))


def _print_each(items: Sequence[Item], result: Callable[[Item], Any]) -> None:
    for item in track(items, "Reading", beside_output=True):
        print(json.dumps(asdict(result(item))))
