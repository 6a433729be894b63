"""AdamW on named weights, in TensorFlow."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import tensorflow as tf

from firsttrip.neural.layers import Dropout, Tensors
from firsttrip.neural.shape import Arrays

Loss = Callable[[Tensors, Tensors, Dropout], tf.Tensor]

_MOMENTUM, _VARIANCE_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.999, 0.01


@dataclass(frozen=True)
class Objective:
    """A loss to minimise, the weights to leave alone, and factors on the learning rate of others."""

    loss: Loss
    dropout: float = 0.1
    frozen: Collection[str] = ()
    boosts: Mapping[str, float] = field(default_factory=dict)

    def update(self, state: Tensors, batch: Tensors, rate: tf.Tensor, step: tf.Tensor) -> tuple[Tensors, tf.Tensor]:
        """The entries of `state` that one step changes, and the loss before it. Steps count from 1."""
        trained = {name: state[name] for name in state if f"mean/{name}" in state}
        with tf.GradientTape() as tape:
            tape.watch(trained)
            loss = self.loss(state, batch, Dropout(self.dropout, step))
        gradients = tape.gradient(loss, list(trained.values()), unconnected_gradients="zero")
        clipped, _ = tf.clip_by_global_norm([tf.convert_to_tensor(gradient) for gradient in gradients], 1.0)
        steps = tf.cast(step, tf.float32)
        correction = tf.sqrt(1 - _VARIANCE_MOMENTUM**steps) / (1 - _MOMENTUM**steps)
        changed = {}
        for (name, weight), gradient in zip(trained.items(), clipped, strict=True):
            mean = _MOMENTUM * state[f"mean/{name}"] + (1 - _MOMENTUM) * gradient
            variance = _VARIANCE_MOMENTUM * state[f"variance/{name}"] + (1 - _VARIANCE_MOMENTUM) * gradient**2
            decay = _WEIGHT_DECAY * weight if name.endswith(".kernel") else 0.0
            direction = correction * mean / (tf.sqrt(variance) + 1e-8) + decay
            changed[name] = weight - rate * self.boosts.get(name, 1.0) * direction
            changed[f"mean/{name}"], changed[f"variance/{name}"] = mean, variance
        return changed, loss


class Learner:
    """The weights in training, with the optimiser's moments."""

    def __init__(self, objective: Objective, weights: Arrays, examples: Arrays) -> None:
        self._names = list(weights)
        moments = {
            f"{moment}/{name}": np.zeros_like(array)
            for name, array in weights.items()
            for moment in ("mean", "variance")
            if name not in objective.frozen
        }
        self._state = tf.nest.map_structure(tf.constant, weights | moments)
        state = tf.nest.map_structure(tf.TensorSpec.from_tensor, self._state)
        batch = {name: _any_size(array) for name, array in examples.items()}
        scalars = [tf.TensorSpec([], tf.float32), tf.TensorSpec([], tf.int32)]
        self._update = tf.function(objective.update, input_signature=[state, batch, *scalars], autograph=False)
        self._loss = tf.function(
            lambda state, batch: objective.loss(state, batch, Dropout()),
            input_signature=[state, batch],
            autograph=False,
        )

    def learn(self, batch: Arrays, rate: float, step: int) -> float:
        changed, loss = self._update(self._state, batch, rate, step)
        self._state |= changed
        return float(loss)

    def loss(self, batch: Arrays) -> float:
        return float(self._loss(self._state, batch))

    def weights(self) -> Arrays:
        return {name: self._state[name].numpy() for name in self._names}

    def state(self) -> Arrays:
        return {name: tensor.numpy() for name, tensor in self._state.items()}

    def restore(self, state: Arrays) -> None:
        self._state = {name: tf.constant(state[name]) for name in self._state}


def _any_size(array: np.ndarray) -> tf.TensorSpec:
    """Any number of rows and, for token ids and masks, any length."""
    rest = [None] * (array.ndim - 1) if array.dtype == np.int32 else list(array.shape[1:])
    return tf.TensorSpec([None, *rest], array.dtype)
