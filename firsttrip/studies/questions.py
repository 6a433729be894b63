"""The counterparts of Tables 1 and 2 of Wang, Rashid and Blanco (2024), and recall against gold dialogue acts."""

import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import console
from firsttrip.studies.detection import Detect, by_rule, gold_acts, score_table, shipped_detector
from firsttrip.training import detector as train_detector
from firsttrip.training import distant
from firsttrip.training.corpora import dailydialog, meld, mrda, multiwoz, persuasion, star, swda, taskmaster
from firsttrip.training.corpora.dialogue import Dialogue
from firsttrip.training.loop import Schedule
from firsttrip.yesno import rules

_PAPER = {
    "SWDA": "122k, 1.8k, 3.7k",
    "MRDA": "43k, 1.3k, 2.8k",
    "DailyDialog": "87k, 8.0k, 13.5k",
    "Friends": "58k, 2.4k, 4.9k",
    "MultiWOZ": "105k, 16.2k, 34.5k",
}
_SAMPLE = 5000


def run(corpora: Path, encoder: str, examples: int, epochs: int) -> list[Table]:
    with_acts = {"SWDA": swda.read(corpora), "MRDA": mrda.read(corpora)}
    lexical = {
        "DailyDialog": dailydialog.read(corpora),
        "Friends": meld.read(corpora),
        "MultiWOZ": multiwoz.read(corpora),
    }
    training = [dialogue for dialogues in lexical.values() for dialogue in dialogues]
    classifiers = {
        f"classifier, {name} labels": _train(training, strict, encoder, examples, epochs)
        for name, strict in (("strict", True), ("relaxed", False))
    }
    unseen = {corpus.SOURCE.name: corpus.read(corpora) for corpus in (persuasion, star, taskmaster)}
    note = (
        f"The classifiers are {encoder}, trained for {epochs} epochs on up to {examples:,} turns of DailyDialog, "
        "Friends and MultiWOZ, half of them found by the rules. No detector here was trained on SWDA or MRDA."
    )
    detectors = {"relaxed rules": by_rule, **classifiers, "shipped detector": shipped_detector()}
    return [
        _table_1(with_acts, lexical),
        _table_2(unseen, classifiers),
        score_table("Against the gold acts of the test splits", detectors, gold_acts(corpora), note),
    ]


def _turns(
    dialogues: Sequence[Dialogue], find: distant.FindQuestion = distant.by_words
) -> list[tuple[str, bool, bool]]:
    """Each turn's text, whether the relaxed rules match it, and whether the strict ones do."""
    rows = []
    for dialogue in dialogues:
        for turn, following in pairwise((*dialogue.turns, None)):
            assert turn
            relaxed = find(turn) is not None
            answered = following and following.speaker != turn.speaker and rules.keyword_labels(following.text)
            rows.append((turn.text, relaxed, relaxed and bool(answered)))
    return rows


def _train(dialogues: Sequence[Dialogue], strict: bool, encoder: str, size: int, epochs: int) -> Detect:
    """As in the paper: the turns that the rules match, and as many others drawn at random."""
    console.print(f"Training on the {'strict' if strict else 'relaxed'} rules' labels.")
    chance, turns = random.Random(0), _turns(dialogues)
    sides = {label: [row[0] for row in turns if row[2 if strict else 1] == label] for label in (True, False)}
    each = min(size // 2, *map(len, sides.values()))
    examples = [(text, label) for label, texts in sides.items() for text in chance.sample(texts, each)]
    model = train_detector.fit(encoder, examples, Schedule([np.arange(len(examples))] * epochs, 5e-5))
    return lambda texts: (model.outputs(texts).argmax(1) == 1).tolist()


def _table_1(with_acts: dict[str, list[Dialogue]], lexical: dict[str, list[Dialogue]]) -> Table:
    rows = []
    for name, dialogues in (with_acts | lexical).items():
        turns = _turns(dialogues, distant.by_act if name in with_acts else distant.by_words)
        relaxed, strict = sum(row[1] for row in turns), sum(row[2] for row in turns)
        rows.append(
            [
                name,
                "acts" if name in with_acts else "words",
                len(turns),
                strict,
                relaxed,
                relaxed - strict,
                _PAPER[name],
            ]
        )
    header = ["Corpus", "Rules", "Turns", "Strict", "Relaxed", "No direct answer", "Paper: turns, strict, relaxed"]
    note = "A turn of SWDA and MRDA is one utterance here. The other three corpora are parts of those in the paper."
    return Table("Table 1: yes-no questions that the rules find", header, rows, note)


def _table_2(corpora: dict[str, list[Dialogue]], classifiers: dict[str, Detect]) -> Table:
    rows = []
    for name, dialogues in corpora.items():
        turns = _turns(dialogues)
        turns = random.Random(0).sample(turns, min(len(turns), _SAMPLE))
        found = [sum(detect([row[0] for row in turns])) for detect in classifiers.values()]
        rows.append([name, len(turns), sum(row[2] for row in turns), sum(row[1] for row in turns), *found])
    note = "The paper's Tennis, Movie and Air are not used. There its rules found 396k and 860k, its classifiers 891k."
    return Table(
        "Table 2: questions found in other domains",
        ["Corpus", "Turns sampled", "strict rules", "relaxed rules", *classifiers],
        rows,
        note,
    )
