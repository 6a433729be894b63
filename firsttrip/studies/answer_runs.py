"""The training runs of the study of answers. Each is kept on disk, so an interrupted study goes on where it was."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firsttrip.files.progress import console
from firsttrip.studies.answer_data import AnswerData
from firsttrip.training import distant
from firsttrip.training.blending import Blend
from firsttrip.training.loop import Schedule
from firsttrip.training.pairs import LABELS, Pair
from firsttrip.training.transformer import Transformer

GOLD_SETS = (("Circa",), ("SWDA-IA",), ("Circa", "SWDA-IA"))
NEW_DOMAINS = ("Friends", "Twitter")

Predictions = dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class Settings:
    """With `early_stopping`, `epochs` is a maximum, and the epoch with the least selection loss is kept.

    The defaults are cut down to what two cores train in half an hour. `layers` keeps the encoder's first so many, and
    `most_pairs` caps each domain's distant pairs and each held-out set.
    """

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    circa_pairs: int | None = 2000
    epochs: int = 2
    rate: float = 2e-4
    batch_size: int = 32
    blended_batch_size: int = 32
    alphas: tuple[float, ...] = (0.2, 0.5, 0.8)
    m: int = 2
    n: int = 1
    sizes: tuple[int, ...] = (400, 800)
    early_stopping: bool = False
    layers: int | None = 3
    most_pairs: int | None = 600
    max_tokens: int = 40


PAPER = Settings(
    "FacebookAI/roberta-base",
    None,
    30,
    2e-5,
    32,
    16,
    m=15,
    n=5,
    sizes=(2000, 5000),
    early_stopping=True,
    layers=None,
    most_pairs=None,
    max_tokens=96,
)


@dataclass(frozen=True)
class Run:
    """`extra` names a domain's distant pairs, or all of them. They are blended with `alpha`, or else merged."""

    gold: tuple[str, ...]
    extra: str | None = None
    alpha: float | None = None
    size: int | None = None


def plan(settings: Settings) -> list[Run]:
    """Every cell of Table 4. Only its last row tries every alpha, and the others take the middle one."""
    usual = settings.alphas[len(settings.alphas) // 2]
    runs = [Run(gold) for gold in GOLD_SETS]
    runs += [
        Run(gold, extra, alpha) for alpha in (None, usual) for extra in (*NEW_DOMAINS, "all") for gold in GOLD_SETS
    ]
    runs += [Run(GOLD_SETS[-1], "all", alpha) for alpha in settings.alphas if alpha != usual]
    return runs + [Run(GOLD_SETS[-1], "all", size=size) for size in settings.sizes]


def predict(run: Run, data: AnswerData, settings: Settings, folder: Path) -> Predictions:
    """The run's labels for each selection set and each test set."""
    kept = folder / f"{hashlib.sha256(repr((run, settings)).encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        console.print(f"Training {run}")
        model = _train(run, data, settings)
        predictions = {
            part: {name: [LABELS[at] for at in model.outputs(_texts(pairs)).argmax(1)] for name, pairs in sets.items()}
            for part, sets in (("selection", data.selection), ("test", data.test))
        }
        folder.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(predictions))
    return json.loads(kept.read_text())


def _train(run: Run, data: AnswerData, settings: Settings) -> Transformer:
    gold = [pair for name in run.gold for pair in data.gold[name]]
    extra = [pair for name, pairs in data.distant.items() if run.extra in (name, "all") for pair in pairs]
    pairs = gold + distant.balance(extra, run.size)
    rows = np.arange(len(pairs))
    if run.alpha is None:
        schedule = Schedule([rows] * settings.epochs, settings.rate, settings.batch_size)
    else:
        epochs = Blend(run.alpha, settings.m, settings.n).epochs(rows[: len(gold)], rows[len(gold) :])
        schedule = Schedule(epochs, settings.rate, settings.blended_batch_size)
    model = Transformer.pretrained(settings.encoder, LABELS, settings.max_tokens, settings.layers)

    def examples(pairs: list[Pair]) -> dict[str, np.ndarray]:
        return model.examples(_texts(pairs), model.targets([pair.label for pair in pairs]))

    selection = [pair for name in run.gold for pair in data.selection[name]]
    return model.fit(examples(pairs), schedule, examples(selection) if settings.early_stopping else None)


def _texts(pairs: list[Pair]) -> list[tuple[str, str]]:
    return [(pair.question, pair.answer) for pair in pairs]
