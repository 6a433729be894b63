"""Layers as functions of named weights, and their starting values."""

import numpy as np
import tensorflow as tf

from firsttrip.inference.shape import Arrays

Tensors = dict[str, tf.Tensor]


class Dropout:
    """Dropout that depends only on the step's number, so that a resumed run repeats an unbroken one."""

    def __init__(self, rate: float = 0.0, step: tf.Tensor | int = 0) -> None:
        self.rate, self._step, self._calls = rate, step, 0

    def __call__(self, values: tf.Tensor) -> tf.Tensor:
        if not self.rate:
            return values
        self._calls += 1
        kept = tf.random.stateless_uniform(tf.shape(values), tf.stack([self._step, self._calls])) >= self.rate
        return values * tf.cast(kept, tf.float32) / (1 - self.rate)


def dense(weights: Tensors, name: str, values: tf.Tensor) -> tf.Tensor:
    return tf.tensordot(values, weights[f"{name}.kernel"], 1) + weights[f"{name}.bias"]


def new_dense(name: str, inputs: int, outputs: int, random: np.random.Generator) -> Arrays:
    limit = (6 / (inputs + outputs)) ** 0.5
    return {
        f"{name}.kernel": random.uniform(-limit, limit, (inputs, outputs)).astype(np.float32),
        f"{name}.bias": np.zeros(outputs, np.float32),
    }


def new_embedding(name: str, rows: int, width: int, random: np.random.Generator) -> Arrays:
    return {name: random.normal(0, 0.1, (rows, width)).astype(np.float32)}


def new_lstm(name: str, inputs: int, units: int, random: np.random.Generator) -> Arrays:
    return new_dense(name, inputs + units, 4 * units, random)


def lstm_step(weights: Tensors, name: str, values: tf.Tensor, state: tf.Tensor) -> tf.Tensor:
    """One step of an LSTM whose state is its output and its cell, side by side."""
    hidden, cell = tf.split(state, 2, -1)
    admit, forget, emit, news = tf.split(dense(weights, name, tf.concat([values, hidden], -1)), 4, -1)
    cell = tf.sigmoid(forget + 1) * cell + tf.sigmoid(admit) * tf.tanh(news)
    return tf.concat([tf.sigmoid(emit) * tf.tanh(cell), cell], -1)


def lstm(
    weights: Tensors, name: str, sequence: tf.Tensor, mask: tf.Tensor, state: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The outputs over a padded sequence, and the state after its last real item."""

    def step(state: tf.Tensor, item: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        values, real = item
        return real[:, None] * lstm_step(weights, name, values, state) + (1 - real[:, None]) * state

    by_time = (tf.transpose(sequence, [1, 0, 2]), tf.transpose(tf.cast(mask, tf.float32)))
    states = tf.scan(step, by_time, state)
    return tf.transpose(tf.split(states, 2, -1)[0], [1, 0, 2]), states[-1]


def masked_cross_entropy(targets: tf.Tensor, logits: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    real = tf.cast(mask, tf.float32)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)
    return tf.reduce_sum(losses * real) / tf.maximum(tf.reduce_sum(real), 1.0)
