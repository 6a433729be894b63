"""Adapt an interpreter to a team's own log, by distant supervision and blended training."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firsttrip.errors import InputError
from firsttrip.files.progress import console, track
from firsttrip.training import distant, metrics
from firsttrip.training.blending import Blend
from firsttrip.training.calibration import calibrate
from firsttrip.training.corpora import log
from firsttrip.training.corpora.dialogue import Utterance
from firsttrip.training.loop import Schedule
from firsttrip.training.pairs import Pair, held_out, read_pairs, written_for_training
from firsttrip.training.transformer import Transformer
from firsttrip.yesno.detector import QuestionDetector
from firsttrip.yesno.interpreter import AnswerInterpreter

_FEWEST_PAIRS = 10
_TOLERANCE = 0.005  # less than this is the noise of saving in 8 bits


@dataclass(frozen=True)
class Result:
    accuracy: metrics.Estimate
    confidently_wrong: metrics.Estimate

    @classmethod
    def of(cls, model: Path, pairs: Sequence[Pair]) -> "Result":
        interpreter, true = AnswerInterpreter(model), [pair.label for pair in pairs]
        readings = [interpreter.interpret(pair.question, pair.answer) for pair in track(pairs, "Measuring")]
        right = sum(reading.label == label for reading, label in zip(readings, true, strict=True))
        return cls(metrics.share(right, len(pairs)), metrics.confidence(true, readings)[0])


@dataclass(frozen=True)
class Comparison:
    name: str
    before: Result
    after: Result

    @property
    def is_worse(self) -> bool:
        lost = self.before.accuracy.value - self.after.accuracy.value
        return max(lost, self.after.confidently_wrong.value - self.before.confidently_wrong.value) > _TOLERANCE

    def __str__(self) -> str:
        return (
            f"On {self.name}:\n  accuracy           before {self.before.accuracy}, after {self.after.accuracy}\n"
            f"  confidently wrong  before {self.before.confidently_wrong}, after {self.after.confidently_wrong}"
        )


def pairs_in_log(path: Path) -> list[Pair]:
    """Drivers' direct answers to agents' yes-no questions, and the indirect ones left when the keyword is cut."""
    dialogues, detector = log.read(path), QuestionDetector()
    texts = sorted({turn.text for dialogue in dialogues for turn in dialogue.turns if turn.speaker == "agent"})
    questions = {text: detector.last_question(text) for text in track(texts, "Finding questions")}

    def find(turn: Utterance) -> str | None:
        return questions[turn.text] if turn.speaker == "agent" else None

    exchanges = list(distant.questions_and_answers(dialogues, find))
    direct = [
        pair for pair in distant.label_direct_answers(exchanges) if not distant.has_misleading_keyword(pair.answer)
    ]
    console.print(f"Found {len(exchanges):,} answered yes-no questions, and {len(direct):,} distinct direct answers.")
    return direct + [indirect for pair in direct if (indirect := distant.without_keyword(pair))]


def training_pairs(
    found: Sequence[Pair], corrected: Sequence[Pair], kept_out: set[tuple[str, str]], limit: int
) -> list[Pair]:
    taken = kept_out | {pair.plain for pair in corrected}
    balanced = distant.balance([pair for pair in found if pair.plain not in taken], limit)
    return balanced + [pair for pair in corrected if pair.plain not in kept_out]


def adapt(
    log_path: Path,
    output: Path,
    base: Path,
    blend: Blend,
    limit: int,
    labelled: Path | None = None,
    corrected: Sequence[Pair] = (),
) -> list[Comparison]:
    """`corrected` are pairs that staff labelled, which overrule distant labels."""
    tests = {"the project's test pairs": held_out("test")} | ({str(labelled): read_pairs(labelled)} if labelled else {})
    kept_out = {pair.plain for pairs in (*tests.values(), held_out("dev")) for pair in pairs}
    theirs = training_pairs(pairs_in_log(log_path), corrected, kept_out, limit)
    if len(theirs) < _FEWEST_PAIRS:
        raise InputError(
            f"{log_path} gives {len(theirs)} pairs once yes and no are balanced, and adapting needs {_FEWEST_PAIRS}. "
            "It learns from agents' yes-no questions that drivers answered with a word such as yes or no. "
            "Give a log with more of those."
        )
    before = {name: Result.of(base, pairs) for name, pairs in tests.items()}
    # Distant labels have no middle, so pairs of all three labels are replayed in every epoch.
    ours = [pair for pair in written_for_training() if pair.plain not in kept_out]
    random.Random(0).shuffle(ours)
    pairs = theirs + ours[: 2 * len(theirs)]
    always, phased_out = np.split(np.arange(len(pairs)), [2 * len(theirs)])
    model = Transformer.restore(base)
    examples = model.examples([pair.plain for pair in pairs], model.targets([pair.label for pair in pairs], 0.03))
    schedule = Schedule(blend.epochs(phased_out, always), 2e-5)
    model.fit(examples, schedule, frozen_layers=model.config.num_hidden_layers // 2).save(output)
    calibrate(output, held_out("dev"))
    return [Comparison(name, before[name], Result.of(output, pairs)) for name, pairs in tests.items()]
