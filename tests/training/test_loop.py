import numpy as np
import pytest
import tensorflow as tf

from firsttrip.training import loop
from firsttrip.training.learner import Learner, Objective

INPUTS = np.random.default_rng(0).normal(size=(64, 3)).astype(np.float32)
EXAMPLES = {"inputs": INPUTS, "targets": INPUTS @ np.array([1, -2, 0.5], np.float32)}


def squared_error(weights, batch, dropout):
    predicted = tf.reduce_sum(dropout(batch["inputs"]) * weights["slopes"], -1) + weights["offset"]
    return tf.reduce_mean((predicted - batch["targets"]) ** 2)


def learner(dropout=0.0):
    weights = {"slopes": np.zeros(3, np.float32), "offset": np.zeros(1, np.float32)}
    return Learner(Objective(squared_error, dropout, frozen={"offset"}), weights, EXAMPLES)


def test_it_learns_and_leaves_frozen_weights_alone(tmp_path):
    weights = loop.fit(learner(), EXAMPLES, loop.Schedule([np.arange(64)] * 40, 0.1, 16), tmp_path)
    assert weights["slopes"] == pytest.approx([1, -2, 0.5], abs=0.02)
    assert weights["offset"] == 0


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, capsys):
    schedule = loop.Schedule([np.arange(64)] * 3, 0.1, 16)
    unbroken = loop.fit(learner(0.2), EXAMPLES, schedule, tmp_path)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    broken = learner(0.2)
    learn = broken.learn

    def learn_until_step_6(batch, rate, step):
        if step == 6:
            raise KeyboardInterrupt
        return learn(batch, rate, step)

    broken.learn = learn_until_step_6
    with pytest.raises(KeyboardInterrupt):
        loop.fit(broken, EXAMPLES, schedule, tmp_path)
    assert loop.fit(learner(0.2), EXAMPLES, schedule, tmp_path)["slopes"] == pytest.approx(unbroken["slopes"])
    assert "Resuming after step 5" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_it_stops_early_and_keeps_the_best_epoch(tmp_path, capsys):
    opposed = EXAMPLES | {"targets": -EXAMPLES["targets"]}
    first = loop.fit(learner(), EXAMPLES, loop.Schedule([np.arange(64)], 0.1, 16, patience=1), tmp_path)
    best = loop.fit(learner(), EXAMPLES, loop.Schedule([np.arange(64)] * 9, 0.1, 16, patience=1), tmp_path, opposed)
    assert best["slopes"] == pytest.approx(first["slopes"])
    assert "epoch 3" not in capsys.readouterr().err
