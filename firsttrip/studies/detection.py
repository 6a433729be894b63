"""Precision and recall of question detectors."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import track
from firsttrip.training import metrics
from firsttrip.training.corpora import mrda, swda
from firsttrip.yesno import QuestionDetector, rules

Detect = Callable[[Sequence[str]], list[bool]]
Labelled = Sequence[tuple[str, bool]]


def by_rule(texts: Sequence[str]) -> list[bool]:
    return [rules.is_question_by_words(text) for text in texts]


def shipped_detector(model: Path | None = None) -> Detect:
    detector = QuestionDetector(model)
    return lambda texts: [detector.detect(text).yes_no_question for text in track(texts, "Detecting")]


def gold_acts(corpora: Path) -> dict[str, Labelled]:
    return {
        name: [(turn.text, rules.is_question_by_act(turn.act)) for dialogue in dialogues for turn in dialogue.turns]
        for name, dialogues in (("SWDA", swda.read(corpora, "test")), ("MRDA", mrda.read(corpora, "test")))
    }


def score_table(title: str, detectors: Mapping[str, Detect], sets: Mapping[str, Labelled], note: str = "") -> Table:
    rows = [
        [set_name, name, *_scores(np.array([asks for _, asks in labelled]), np.array(detect([t for t, _ in labelled])))]
        for set_name, labelled in sets.items()
        for name, detect in detectors.items()
    ]
    return Table(title, ["Texts", "Detector", "Precision", "Recall", "F1"], rows, note)


def _scores(true: np.ndarray, found: np.ndarray) -> list[object]:
    both = true & found
    f1 = metrics.bootstrap(lambda rows: 2 * both[rows].sum() / max(true[rows].sum() + found[rows].sum(), 1), len(true))
    return [float(both.sum() / max(found.sum(), 1)), float(both.sum() / max(true.sum(), 1)), f1]
