"""The training loop: batching, the learning rate, early stopping and checkpoints."""

import hashlib
import json
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file, save_file

from firsttrip.files.progress import console
from firsttrip.inference.shape import Arrays

if TYPE_CHECKING:
    from firsttrip.training.learner import Learner

_SECONDS_BETWEEN_REPORTS = 30
_SECONDS_BETWEEN_CHECKPOINTS = 180
_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True)
class Schedule:
    """`epochs` holds the rows of each epoch. The rate rises and falls linearly, unless `patience` stops the run."""

    epochs: Sequence[np.ndarray]
    rate: float
    batch_size: int = 32
    patience: int | None = None
    seed: int = 0

    def rate_at(self, step: int, steps: int) -> float:
        if self.patience is not None:
            return self.rate
        return self.rate * min(step / math.ceil(0.06 * steps), (steps - step + 1) / (0.94 * steps), 1.0)


def fit(
    learner: "Learner", examples: Arrays, schedule: Schedule, checkpoints: Path, validation: Arrays | None = None
) -> Arrays:
    """Train, and return the last weights or, given `validation`, those of the epoch with the least loss on it.

    A run that was interrupted resumes when it is started again with the same weights, examples and schedule.
    """
    random = np.random.default_rng(schedule.seed)
    epochs = [_batches(rows, examples, schedule.batch_size, random) for rows in schedule.epochs]
    plan = [(epoch, rows, rows is batches[-1]) for epoch, batches in enumerate(epochs, 1) for rows in batches]
    checkpoint = checkpoints / f"{_fingerprint(learner.weights(), examples, schedule)}.safetensors"
    done, best, losses = _resume(learner, checkpoint)
    recent: list[float] = []
    reported = saved = time.monotonic()
    for step, (epoch, rows, ends_epoch) in enumerate(plan[done:], done + 1):
        recent.append(learner.learn(take(examples, rows), schedule.rate_at(step, len(plan)), step))
        if ends_epoch or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            console.print(f"epoch {epoch}/{len(epochs)}, step {step}/{len(plan)}: loss {np.mean(recent):.3f}")
            recent, reported = [], time.monotonic()
        if ends_epoch and validation is not None:
            losses.append(_mean_loss(learner, validation, schedule.batch_size))
            console.print(f"epoch {epoch}: validation loss {losses[-1]:.3f}")
            if losses[-1] == min(losses):
                best = learner.weights()
            elif schedule.patience is not None and len(losses) - 1 - np.argmin(losses) >= schedule.patience:
                break
        if time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            _save(learner, checkpoint, step, best, losses)
            saved = time.monotonic()
    checkpoint.unlink(missing_ok=True)
    return best or learner.weights()


def take(examples: Arrays, rows: np.ndarray) -> Arrays:
    """Some rows, less the padding that none of them needs. `PREFIXmask` governs the sequences named `PREFIX...`."""
    batch = {name: array[rows] for name, array in examples.items()}
    for mask in [name for name in batch if name.endswith("mask")]:
        width = max(int(batch[mask].sum(1).max()), 1)
        for name, array in batch.items():
            if name.startswith(mask.removesuffix("mask")) and array.ndim == 2 and array.dtype == np.int32:
                batch[name] = array[:, :width]
    return batch


def _batches(rows: np.ndarray, examples: Arrays, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffled batches of rows that are of like length, which halves the time spent on padding."""
    masks = [array.sum(1) for name, array in examples.items() if name.endswith("mask")]
    lengths = np.sum(masks, axis=0) if masks else np.zeros(rows.max() + 1)
    shuffled = random.permutation(rows)
    batches = []
    for start in range(0, len(shuffled), size * _BATCHES_SORTED_TOGETHER):
        group = shuffled[start : start + size * _BATCHES_SORTED_TOGETHER]
        group = group[np.argsort(lengths[group], kind="stable")]
        batches += [group[first : first + size] for first in range(0, len(group), size)]
    return [batches[index] for index in random.permutation(len(batches))]


def _mean_loss(learner: "Learner", examples: Arrays, size: int) -> float:
    rows = np.arange(len(next(iter(examples.values()))))
    batches = np.array_split(rows, math.ceil(len(rows) / size))
    return float(np.mean([learner.loss(take(examples, batch)) for batch in batches]))


def _fingerprint(weights: Arrays, examples: Arrays, schedule: Schedule) -> str:
    digest = hashlib.sha256(json.dumps([schedule.rate, schedule.batch_size, schedule.seed]).encode())
    for array in [*weights.values(), *examples.values(), *schedule.epochs]:
        digest.update(np.ascontiguousarray(array).tobytes())
    return digest.hexdigest()[:16]


def _save(learner: "Learner", checkpoint: Path, step: int, best: Arrays, losses: list[float]) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    progress = {"progress/step": np.array([step]), "progress/losses": np.array(losses)}
    partial = checkpoint.with_suffix(".partial")
    save_file(learner.state() | {f"best/{name}": array for name, array in best.items()} | progress, partial)
    partial.replace(checkpoint)


def _resume(learner: "Learner", checkpoint: Path) -> tuple[int, Arrays, list[float]]:
    if not checkpoint.exists():
        return 0, {}, []
    state = load_file(checkpoint)
    learner.restore(state)
    step = int(state["progress/step"][0])
    console.print(f"Resuming after step {step}.")
    best = {name.removeprefix("best/"): array for name, array in state.items() if name.startswith("best/")}
    return step, best, state["progress/losses"].tolist()
