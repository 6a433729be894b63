"""The training runs of the study of answers."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from firsttrip.files.progress import console
from firsttrip.studies.answer_data import AnswerData, labels
from firsttrip.studies.answer_settings import PAPER as PAPER
from firsttrip.studies.answer_settings import Settings
from firsttrip.studies.resuming import kept
from firsttrip.training import distant, metrics, pair_classifier
from firsttrip.training.blending import Blend
from firsttrip.training.loop import Schedule
from firsttrip.training.pairs import LABELS, Pair

BOTH = ("Circa", "SWDA-IA")
GOLD_SETS = (("Circa",), ("SWDA-IA",), BOTH)
NEW_DOMAINS = ("Friends", "Twitter")

Predictions = dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class Run:
    """`extra` names a domain's distant pairs, or all of them. They are blended with `alpha`, or else merged.

    With `swapped`, as many pairs of the other domains stand in for those of that domain.
    """

    gold: tuple[str, ...]
    extra: str | None = None
    alpha: float | None = None
    size: int | None = None
    swapped: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    """`alpha` is the blending factor that scored best in `selection_f1`."""

    data: AnswerData
    predictions: dict[Run, Predictions]
    alpha: float
    selection_f1: dict[float, float]

    @property
    def headline(self) -> dict[str, Run]:
        return _headline(self.alpha)

    def predicted(self, run: Run, test: str) -> list[str]:
        return self.predictions[run]["test"][test]

    def f1(self, run: Run, test: str) -> float:
        return metrics.weighted_f1(labels(self.data.test[test]), self.predicted(run, test))

    def f1_by_seed(self, run: Run, test: str) -> np.ndarray:
        return np.array([self.f1(each, test) for each in self.predictions if replace(each, seed=0) == run])

    def best(self) -> Run:
        """The best of the headline runs on the selection sets."""
        runs = [run for run in self.predictions if replace(run, seed=0) in self.headline.values()]
        return max(runs, key=lambda run: _selection_f1(self.predictions[run], self.data))


def train_all(data: AnswerData, settings: Settings, folder: Path) -> Outcome:
    """Gold only comes first, since it shows soonest whether the encoder is good enough."""
    tried = {alpha: Run(BOTH, "all", alpha) for alpha in settings.alphas}
    done = {run: predict(run, data, settings, folder) for run in (Run(BOTH), *tried.values())}
    selection_f1 = {alpha: _selection_f1(done[run], data) for alpha, run in tried.items()}
    alpha = max(selection_f1, key=selection_f1.__getitem__)
    done |= {run: predict(run, data, settings, folder) for run in plan(settings, alpha) if run not in done}
    return Outcome(data, done, alpha, selection_f1)


def plan(settings: Settings, alpha: float) -> list[Run]:
    """The headline rows with each seed, and then the other rows of Tables 4 and 6 with the first."""
    runs = [replace(run, seed=seed) for seed in range(settings.seeds) for run in _headline(alpha).values()]
    if settings.rows == "headline":
        return runs
    for gold in GOLD_SETS if settings.rows == "all" else [BOTH]:
        runs.append(Run(gold))
        for blend in (None, alpha):
            runs += [Run(gold, extra, blend) for extra in (*NEW_DOMAINS, "all")]
            runs += [Run(gold, domain, blend, swapped=True) for domain in NEW_DOMAINS]
    if settings.rows == "all":
        runs += [Run(BOTH, "all", size=size) for size in settings.sizes]
    return list(dict.fromkeys(runs))


def distant_pairs(run: Run, data: AnswerData) -> list[Pair]:
    if run.swapped and run.extra:
        others = [pair for name, pairs in data.distant.items() if name != run.extra for pair in pairs]
        return distant.balance(others, len(data.distant[run.extra])) if data.distant[run.extra] else []
    chosen = [pair for name, pairs in data.distant.items() if run.extra in (name, "all") for pair in pairs]
    return distant.balance(chosen, run.size)


def predict(run: Run, data: AnswerData, settings: Settings, folder: Path) -> Predictions:
    """The run's labels for each selection set and each test set."""
    gold, extra = [pair for name in run.gold for pair in data.gold[name]], distant_pairs(run, data)
    # Only what shapes this run, so that asking for more rows or seeds trains nothing twice.
    passes = (
        (settings.epochs, settings.batch_size)
        if run.alpha is None
        else (settings.m, settings.n, settings.blended_batch_size)
    )
    encoder = (settings.encoder, settings.layers, settings.max_tokens, settings.bfloat16, settings.dropout)
    recipe = (run, encoder, passes, settings.rate, settings.early_stopping, gold, extra, data.selection, data.test)
    predictions = kept(folder, recipe, lambda: _train(run, gold, extra, data, settings))
    scores = (
        f"{name} {metrics.weighted_f1(labels(data.selection[name]), predicted):.3f}"
        for name, predicted in predictions["selection"].items()
    )
    console.print(f"F1 on the dev sets: {', '.join(scores)}, by {run}")
    return predictions


def _headline(alpha: float) -> dict[str, Run]:
    return {"gold only": Run(BOTH), "merged": Run(BOTH, "all"), "blended": Run(BOTH, "all", alpha)}


def _selection_f1(predictions: Predictions, data: AnswerData) -> float:
    sets = data.selection.items()
    return float(np.mean([metrics.weighted_f1(labels(pairs), predictions["selection"][name]) for name, pairs in sets]))


def _train(run: Run, gold: list[Pair], extra: list[Pair], data: AnswerData, settings: Settings) -> Predictions:
    console.print(f"Training {run}")
    pair_classifier.forget_earlier()
    rows = np.arange(len(gold) + len(extra))
    if run.alpha is None:
        schedule = Schedule([rows] * settings.epochs, settings.rate, settings.batch_size, seed=run.seed)
    else:
        epochs = Blend(run.alpha, settings.m, settings.n).epochs(rows[: len(gold)], rows[len(gold) :], run.seed)
        schedule = Schedule(epochs, settings.rate, settings.blended_batch_size, seed=run.seed)
    model = pair_classifier.new(settings.encoder, settings.max_tokens, settings.layers, run.seed)

    def examples(pairs: list[Pair]) -> dict[str, np.ndarray]:
        return model.examples(_texts(pairs), model.targets(labels(pairs)))

    selection = [pair for name in run.gold for pair in data.selection[name]]
    parts = {"selection": data.selection, "test": data.test}
    # One call for all sets, since each call builds the network anew.
    texts = list(dict.fromkeys(text for sets in parts.values() for pairs in sets.values() for text in _texts(pairs)))
    with pair_classifier.precision(settings.bfloat16):
        validation = examples(selection) if settings.early_stopping else None
        trained = model.fit(examples(gold + extra), schedule, validation, with_dropout=settings.dropout)
        read = dict(zip(texts, trained.outputs(texts).argmax(1), strict=True))
    return {
        part: {name: [LABELS[read[text]] for text in _texts(pairs)] for name, pairs in sets.items()}
        for part, sets in parts.items()
    }


def _texts(pairs: list[Pair]) -> list[tuple[str, str]]:
    return [(pair.question, pair.answer) for pair in pairs]
