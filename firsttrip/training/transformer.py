"""A transformer that can be fine-tuned in TensorFlow and saved for serving."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow as tf
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from transformers import AutoConfig, PretrainedConfig

from firsttrip import paths
from firsttrip.inference import tokens
from firsttrip.inference.shape import Arrays, Shape
from firsttrip.training import first_format, loop, onnx_files, vocabulary
from firsttrip.training.layers import Dropout, Tensors, dense, new_dense
from firsttrip.training.learner import Learner, Objective
from firsttrip.training.network import Network, fetch, word_table

INPUTS = {name: tf.TensorSpec([None, None], tf.int32) for name in ("ids", "segments", "mask")}


@dataclass(frozen=True)
class Transformer:
    shape: Shape
    config: PretrainedConfig
    weights: Arrays
    tokenizer: Tokenizer
    was_int8: bool = False

    @classmethod
    def pretrained(
        cls, base: str, labels: Sequence[str] = (), max_tokens: int = 96, layers: int | None = None
    ) -> "Transformer":
        """A hub model or folder, under a new head for `labels`."""
        config, weights, tokenizer = fetch(base, max_tokens, layers)
        if labels:
            head = new_dense("head", config.hidden_size, len(labels), np.random.default_rng(0))
            weights |= {name: array / 10 for name, array in head.items()}
        return cls(Shape(base, max_tokens, tuple(labels)), config, weights, tokenizer)

    @classmethod
    def restore(cls, folder: Path) -> "Transformer":
        """The trainable form of what `save` wrote."""
        shape, weights = Shape.load(folder), onnx_files.read_weights(folder / "model.onnx")
        if "words" in weights:
            config, weights = first_format.convert(folder, weights)
        else:
            config = AutoConfig.from_pretrained(folder)
        return cls(shape, config, weights, Tokenizer.from_file(str(folder / "tokenizer.json")), was_int8=True)

    @property
    def word_table(self) -> str:
        return word_table(self.weights, self.config)

    def with_vocabulary_for(self, texts: Iterable[str], size: int) -> "Transformer":
        if not isinstance(self.tokenizer.model, Unigram):
            return self
        kept, tokenizer = vocabulary.prune(self.tokenizer, texts, size)
        table, config = self.weights[self.word_table][kept], deepcopy(self.config)
        config.vocab_size = len(table)
        return replace(self, config=config, weights=self.weights | {self.word_table: table}, tokenizer=tokenizer)

    def examples(self, texts: Sequence[tokens.Text], targets: np.ndarray | None = None) -> Arrays:
        encoded = tokens.encode(self.tokenizer, texts, self.shape.max_tokens)
        return encoded if targets is None else encoded | {"targets": targets.astype(np.float32)}

    def targets(self, labels: Sequence[str], smoothing: float = 0.0) -> np.ndarray:
        count = len(self.shape.labels)
        exact = np.eye(count)[[self.shape.labels.index(label) for label in labels]]
        return exact * (1 - smoothing) + smoothing / count

    def lower_weights(self, layers: int) -> set[str]:
        """The word table, which stays frozen to keep unseen words in step with the rest, and all below a layer."""

        def is_lower(name: str) -> bool:
            number = re.search(r"_\._(\d+)", name)
            return int(number[1]) < layers if number else layers > 0 and "/" in name

        return {self.word_table, *filter(is_lower, self.weights)}

    def fit(
        self,
        examples: Arrays,
        schedule: loop.Schedule,
        validation: Arrays | None = None,
        frozen_layers: int = 0,
        with_dropout: bool = True,
    ) -> "Transformer":
        network = Network(self.config, self.weights)

        def loss(_: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
            logits = self.forward(network, batch, training=with_dropout and dropout.rate > 0)["output"]
            return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(batch["targets"], logits))

        learner = Learner(Objective(loss, frozen=self.lower_weights(frozen_layers)), network.variables, examples)
        return replace(self, weights=loop.fit(learner, examples, schedule, paths.home() / "checkpoints", validation))

    def outputs(self, texts: Sequence[tokens.Text]) -> np.ndarray:
        run = tf.function(partial(self.forward, Network(self.config, self.weights)))
        run, examples = run.get_concrete_function(INPUTS), self.examples(texts)
        order = np.argsort(examples["mask"].sum(1))
        batches = (loop.take(examples, order[first : first + 64]) for first in range(0, len(order), 64))
        parts = [run(tf.nest.map_structure(tf.constant, batch))["output"] for batch in batches]
        return np.concatenate(parts)[np.argsort(order)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        network = Network(self.config, self.weights)
        converted = onnx_files.convert(partial(self.forward, network), network.variables, INPUTS)
        onnx_files.save_int8(converted, folder / "model.onnx", self.word_table, self.was_int8)
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        self.config.save_pretrained(folder)
        self.shape.save(folder)

    def forward(self, network: Network, batch: Tensors, training: bool = False) -> Tensors:
        """Logits by label or, for a shape without labels, the mean of the token states."""
        if not self.shape.labels:
            return {"output": network.mean_state(batch, training)}
        return {"output": dense(network.variables, "head", network.states(batch, training)[:, 0])}
