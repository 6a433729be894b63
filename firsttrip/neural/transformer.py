"""A transformer that can be fine-tuned in TensorFlow and saved for serving."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import tensorflow as tf
from tokenizers import Tokenizer

from firsttrip import paths
from firsttrip.neural import encoder, loop, onnx_files, pretrained, tokens
from firsttrip.neural.layers import Dropout, Tensors, new_dense
from firsttrip.neural.learner import Learner, Objective
from firsttrip.neural.shape import Arrays, Shape

_INPUTS = {name: tf.TensorSpec([None, None], tf.int32) for name in ("ids", "segments", "mask")}


@dataclass(frozen=True)
class Transformer:
    shape: Shape
    weights: Arrays
    tokenizer: Tokenizer
    was_int8: bool = False

    @classmethod
    def pretrained(
        cls, base: str, labels: Sequence[str] = (), max_tokens: int = 96, layers: int | None = None
    ) -> "Transformer":
        """A hub model or folder, under a new head for `labels`."""
        shape, weights, tokenizer = pretrained.load(base, max_tokens, layers)
        if labels:
            head = new_dense("head", weights["words"].shape[1], len(labels), np.random.default_rng(0))
            weights |= {name: array / 10 for name, array in head.items()}
        return cls(replace(shape, labels=tuple(labels)), weights, tokenizer)

    @classmethod
    def restore(cls, folder: Path) -> "Transformer":
        """The trainable form of what `save` wrote."""
        shape = Shape.load(folder)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(shape, onnx_files.read_weights(folder / "model.onnx"), tokenizer, was_int8=True)

    def with_vocabulary_for(self, texts: Iterable[str], size: int) -> "Transformer":
        return Transformer(self.shape, *pretrained.prune_vocabulary(self.weights, self.tokenizer, texts, size))

    def examples(self, texts: Sequence[tokens.Text], targets: np.ndarray | None = None) -> Arrays:
        encoded = tokens.encode(self.tokenizer, texts, self.shape.max_tokens)
        return encoded if targets is None else encoded | {"targets": targets.astype(np.float32)}

    def targets(self, labels: Sequence[str], smoothing: float = 0.0) -> np.ndarray:
        count = len(self.shape.labels)
        exact = np.eye(count)[[self.shape.labels.index(label) for label in labels]]
        return exact * (1 - smoothing) + smoothing / count

    def objective(self, frozen_layers: int = 0) -> Objective:
        def loss(weights: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
            logits = encoder.output(self.shape, weights, batch, dropout)
            return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(batch["targets"], logits))

        # Frozen word embeddings save time, and keep words that training never saw in step with the rest.
        lower = ["words"]
        if frozen_layers:
            lower += [
                "positions",
                "segment_kinds",
                "distance",
                "embedding_norm",
                *(f"{i}." for i in range(frozen_layers)),
            ]
        return Objective(loss, frozen={name for name in self.weights if name.startswith(tuple(lower))})

    def fit(
        self, examples: Arrays, schedule: loop.Schedule, validation: Arrays | None = None, frozen_layers: int = 0
    ) -> "Transformer":
        learner = Learner(self.objective(frozen_layers), self.weights, examples)
        return replace(self, weights=loop.fit(learner, examples, schedule, paths.home() / "checkpoints", validation))

    def outputs(self, texts: Sequence[tokens.Text]) -> np.ndarray:
        weights = tf.nest.map_structure(tf.constant, self.weights)
        run = tf.function(
            self._forward,
            input_signature=[tf.nest.map_structure(tf.TensorSpec.from_tensor, weights), _INPUTS],
            autograph=False,
        )
        examples = self.examples(texts)
        order = np.argsort(examples["mask"].sum(1))
        parts = [run(weights, loop.take(examples, order[first : first + 64])) for first in range(0, len(order), 64)]
        return np.concatenate([part["output"] for part in parts])[np.argsort(order)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        converted = onnx_files.convert(self._forward, self.weights, _INPUTS)
        onnx_files.save_int8(converted, folder / "model.onnx", self.was_int8)
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        self.shape.save(folder)

    def _forward(self, weights: Tensors, batch: Tensors) -> Tensors:
        return {"output": encoder.output(self.shape, weights, batch, Dropout())}
