"""Rebuild the shipped question detector, by distant supervision blended with texts written for it."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from firsttrip.text.plain import plain
from firsttrip.training import distant
from firsttrip.training.blending import Blend
from firsttrip.training.corpora import circa, shippable
from firsttrip.training.loop import Schedule
from firsttrip.training.question_texts import Example, written
from firsttrip.training.transformer import Transformer
from firsttrip.yesno.detector import LABELS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def gather(corpora: Path) -> tuple[list[Example], list[Example]]:
    """The distantly labelled texts, and the written ones."""
    chance = random.Random(0)
    public: list[Example] = []
    for dialogues in shippable.read(corpora).values():
        public += distant.label_questions((turn.text for dialogue in dialogues for turn in dialogue.turns), 6000)
    pairs = circa.read(corpora).train
    public += [(question, True) for question in sorted({pair.question for pair in pairs}) if " or " not in question]
    public += [(pair.answer, False) for pair in pairs[:4000] if "?" not in pair.answer]
    public = [(_as_texted(text, asks) if chance.random() < 0.5 else text, asks) for text, asks in public]
    taken = {plain(text) for split in ("dev", "test") for text, _ in written(split)}
    own = [example for example in written("train") if plain(example[0]) not in taken]
    return [example for example in public if plain(example[0]) not in taken], own + _joined(own, chance)


def fit(base: str, examples: Sequence[Example], schedule: Schedule) -> Transformer:
    model = Transformer.pretrained(base, LABELS)
    targets = model.targets([LABELS[asks] for _, asks in examples], smoothing=0.02)
    return model.fit(model.examples([text for text, _ in examples], targets), schedule)


def train(corpora: Path, output: Path, encoder: str = ENCODER) -> None:
    public, own = gather(corpora)
    epochs = Blend(alpha=0.5, m=5, n=0).epochs(np.arange(len(public)), len(public) + np.arange(len(own)))
    fit(encoder, public + own, Schedule(epochs, 1e-4)).save(output)


def _as_texted(text: str, asks: bool) -> str:
    """Without punctuation, unless the question mark is all that makes it a question."""
    if asks and not re.search(r"(^|[.,!] )(do|does|did|is|are|was|have|has|can|could|will|would|may)\b", text.lower()):
        return text
    return plain(text)


def _joined(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Each text before or after others that ask nothing, so that a question is found among other sentences."""
    others = [text for text, asks in examples if not asks]
    joined = []
    for text, asks in examples:
        parts = [text, *chance.sample(others, chance.choice([1, 1, 2]))]
        chance.shuffle(parts)
        joined.append((" ".join(part if part[-1] in ".?!" else part + "." for part in parts), asks))
    return joined
