"""Rebuild the shipped interpreter: fine-tune a large teacher, then a small student on its readings."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firsttrip.files.progress import console
from firsttrip.inference.model import softmax
from firsttrip.text.plain import plain_pair
from firsttrip.training import augmenting, distant
from firsttrip.training.blending import Blend
from firsttrip.training.calibration import calibrate
from firsttrip.training.corpora import circa, shippable, twitter_yn
from firsttrip.training.loop import Schedule
from firsttrip.training.pairs import LABELS, Pair, held_out, written_for_training
from firsttrip.training.transformer import Transformer

STUDENT = "cross-encoder/nli-deberta-v3-xsmall"
TEACHER = "cross-encoder/nli-deberta-v3-base"

_VOCABULARY = 40_000
_SMOOTHING = 0.03
_MOST_REPLAYED = 1500  # from each source, in each epoch
_TEACHER_TEMPERATURE = 1.5


@dataclass(frozen=True)
class TrainingSet:
    public: list[Pair]
    written: list[Pair]
    templated: list[Pair]
    unlabelled: list[tuple[str, str]]

    @property
    def labelled(self) -> list[Pair]:
        return self.public + self.written + self.templated


def gather(corpora: Path) -> TrainingSet:
    chance = random.Random(0)
    splits, written = circa.read(corpora), written_for_training()
    public = splits.train + twitter_yn.read(corpora, "train")
    unlabelled = augmenting.swap_questions(written, 6, chance) + augmenting.swap_questions(splits.train, 3, chance)
    for dialogues in shippable.read(corpora).values():
        found = sorted(set(distant.questions_and_answers(dialogues, distant.by_words)))
        found = chance.sample(found, min(len(found), 4000))
        indirect = filter(None, map(distant.without_keyword, distant.label_direct_answers(found)))
        unlabelled += [plain_pair(*exchange) for exchange in found] + [pair.plain for pair in indirect]
    # A swap or a template can spell out a held-out pair by chance.
    kept_out = {
        p.plain for p in (*splits.dev, *splits.test, *splits.new_questions, *held_out("dev"), *held_out("test"))
    }
    templated = [pair for pair in augmenting.thresholds(5000, chance) if pair.plain not in kept_out]
    taken = kept_out | {pair.plain for pair in (*public, *written)}
    return TrainingSet(public, written, templated, sorted(set(unlabelled) - taken))


def train_teacher(base: str, data: TrainingSet) -> Transformer:
    teacher = Transformer.pretrained(base, LABELS)
    texts, targets = _labelled(teacher, data.labelled)
    return teacher.fit(teacher.examples(texts, targets), Schedule([np.arange(len(texts))] * 3, 5e-5, batch_size=64))


def train_student(base: str, data: TrainingSet, teacher: Transformer | None) -> Transformer:
    """Blend from everything towards the labelled pairs, among which the written ones also stand mistyped."""
    chance = random.Random(0)
    student = Transformer.pretrained(base, LABELS)
    texts, targets = _labelled(student, data.labelled + data.written)
    texts[len(data.labelled) :] = [(q, augmenting.mistype(a, chance)) for q, a in texts[len(data.labelled) :]]
    gold = np.arange(len(texts))
    if teacher:
        console.print(f"The teacher reads {len(data.unlabelled):,} unlabelled pairs.")
        texts += data.unlabelled
        targets = np.concatenate([targets, softmax(teacher.outputs(data.unlabelled) / _TEACHER_TEMPERATURE)])
    student = student.with_vocabulary_for({text for pair in texts for text in pair}, _VOCABULARY)
    epochs = Blend(alpha=0.8, m=4, n=0).epochs(np.arange(len(gold), len(texts)), gold)
    return student.fit(student.examples(texts, targets), Schedule(epochs, 1.5e-4, batch_size=128))


def train(corpora: Path, output: Path, encoder: str = STUDENT, teacher: str | None = TEACHER) -> None:
    data = gather(corpora)
    train_student(encoder, data, train_teacher(teacher, data) if teacher else None).save(output)
    calibrate(output, held_out("dev"))


def top_up(corpora: Path, base: Path, added: Sequence[Pair], output: Path) -> None:
    """Teach a saved interpreter some new pairs in minutes. Old ones are replayed, so that it does not forget them."""
    chance, model, splits = random.Random(0), Transformer.restore(base), circa.read(corpora)
    held = [pair for split in ("dev", "test", "stories_dev", "stories_test") for pair in held_out(split)]
    kept_out = {pair.plain for pair in (*splits.test, *held)}
    new = [pair for pair in added if pair.plain not in kept_out]
    share = min(2 * len(new), _MOST_REPLAYED)
    old = [written_for_training(), splits.train, list(augmenting.thresholds(share // 6, chance))]
    epochs, pairs = [], list[Pair]()
    for _ in range(2):
        replayed = [pair for each in old for pair in chance.sample(each, min(len(each), share))]
        # A few long answers also stand under another's question, so that no question gives its label away.
        stories = [pair for pair in new if len(pair.answer.split()) > 20]
        replayed += [
            Pair(chance.choice(new).question, pair.answer, "middle") for pair in stories if chance.random() < 0.04
        ]
        epoch = new + [pair for pair in replayed if pair.plain not in kept_out]
        epochs.append(np.arange(len(pairs), len(pairs) + len(epoch)))
        pairs += epoch
    texts, targets = _labelled(model, pairs)
    is_new = np.concatenate([np.arange(len(epoch)) < len(new) for epoch in epochs])
    targets[is_new] = model.targets([pair.label for pair in pairs], 0)[is_new]  # hard pairs need no help to seem unsure
    examples = model.examples(texts, targets)
    model.fit(examples, Schedule(epochs, 6e-5), frozen_layers=model.config.num_hidden_layers // 3).save(output)
    calibrate(output, held_out("dev"), no_bolder_than=base)


def _labelled(model: Transformer, pairs: Sequence[Pair]) -> tuple[list[tuple[str, str]], np.ndarray]:
    return [pair.plain for pair in pairs], model.targets([pair.label for pair in pairs], _SMOOTHING)
