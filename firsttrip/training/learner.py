"""Weights in training, under Adam with weight decay."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import tensorflow as tf

from firsttrip.inference.shape import Arrays
from firsttrip.training.layers import Dropout, Tensors

Loss = Callable[[Tensors, Tensors, Dropout], tf.Tensor]

_WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class Objective:
    """A loss to minimise, the weights to leave alone, and factors on the learning rate of others."""

    loss: Loss
    dropout: float = 0.1
    frozen: Collection[str] = ()
    boosts: Mapping[str, float] = field(default_factory=dict)


class Learner:
    def __init__(self, objective: Objective, weights: Arrays | Tensors, examples: Arrays) -> None:
        self._objective = objective
        self._weights = {name: w if isinstance(w, tf.Variable) else tf.Variable(w) for name, w in weights.items()}
        self._trained = {name: w for name, w in self._weights.items() if name not in objective.frozen}
        # The legacy class takes its step in one fused operation, which matters on a CPU.
        boosts = sorted({1.0, *objective.boosts.values()})
        self._optimisers = {boost: tf.keras.optimizers.legacy.Adam(epsilon=1e-8) for boost in boosts}
        batch = {name: _any_size(array) for name, array in examples.items()}
        scalars = [tf.TensorSpec([], tf.float32), tf.TensorSpec([], tf.int32)]
        self._step = tf.function(self._take_step).get_concrete_function(batch, *scalars)
        self._loss = tf.function(lambda rows: objective.loss(self._weights, rows, Dropout()), [batch])

    def learn(self, batch: Arrays, rate: float, step: int) -> float:
        return float(self._step(tf.nest.map_structure(tf.constant, batch), tf.constant(float(rate)), tf.constant(step)))

    def loss(self, batch: Arrays) -> float:
        return float(self._loss(batch))

    def weights(self) -> Arrays:
        return {name: weight.numpy() for name, weight in self._weights.items()}

    def state(self) -> Arrays:
        return {name: np.atleast_1d(variable.numpy()) for name, variable in self._variables().items()}

    def restore(self, state: Arrays) -> None:
        for name, variable in self._variables().items():
            variable.assign(state[name].reshape(variable.shape))

    def _variables(self) -> Tensors:
        moments = [variable for optimiser in self._optimisers.values() for variable in optimiser.weights]
        return self._trained | {f"optimiser/{number}": variable for number, variable in enumerate(moments)}

    def _take_step(self, batch: Tensors, rate: tf.Tensor, step: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(self._trained)
            loss = self._objective.loss(self._weights, batch, Dropout(self._objective.dropout, step))
        found = tape.gradient(loss, self._trained)
        gradients = {name: tf.convert_to_tensor(gradient) for name, gradient in found.items() if gradient is not None}
        clipped, _ = tf.clip_by_global_norm(list(gradients.values()), 1.0)
        gradients = {name: clipped[at] for at, name in enumerate(gradients)}
        for boost, optimiser in self._optimisers.items():
            names = [name for name in gradients if self._objective.boosts.get(name, 1.0) == boost]
            for kernel in (self._trained[name] for name in names if name.endswith("kernel")):
                kernel.assign_sub(boost * rate * _WEIGHT_DECAY * kernel)
            optimiser.learning_rate.assign(boost * rate)
            optimiser.apply_gradients([(gradients[name], self._trained[name]) for name in names])
        return loss


def _any_size(array: np.ndarray) -> tf.TensorSpec:
    """Any number of rows and, for token ids and masks, any length."""
    rest = [None] * (array.ndim - 1) if array.dtype == np.int32 else list(array.shape[1:])
    return tf.TensorSpec([None, *rest], array.dtype)
