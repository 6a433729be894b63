"""The Lexical and Lexical + Social models of Wang et al. (2020), section 5.1: LSTMs without attention."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import tensorflow as tf

from firsttrip import paths
from firsttrip.inference.shape import Arrays
from firsttrip.training import layers, loop
from firsttrip.training.layers import Dropout, Tensors, dense
from firsttrip.training.learner import Learner, Objective

EMBEDDING, UNITS = 300, 512
LONGEST = 30  # tokens

_SPECIAL = ("<padding>", "<start>", "<end>", "<unknown>")
_START, _END, _UNKNOWN = 1, 2, 3

Tokens = Sequence[str]


@dataclass(frozen=True)
class PaperModel:
    """`social` is a row of standardised politeness and positivity to each message. The Lexical model ignores it."""

    words: list[str]
    weights: Arrays

    @classmethod
    def new(cls, texts: Sequence[Tokens], is_social: bool, vocabulary: int = 5000) -> "PaperModel":
        counts = Counter(token for tokens in texts for token in tokens)
        words = [*_SPECIAL, *(word for word, _ in counts.most_common(vocabulary - len(_SPECIAL)))]
        random = np.random.default_rng(0)
        weights = layers.new_dense("word", UNITS, len(words), random)
        for side in ("encoder", "decoder"):
            weights |= layers.new_embedding(f"{side}.words", len(words), EMBEDDING, random)
            weights |= layers.new_lstm(side, EMBEDDING, UNITS, random)
        if is_social:
            # From a random start, the bridge's two social inputs are lost among its 1,024 others.
            kernel = np.vstack([np.eye(2 * UNITS), random.normal(0, 0.5, (2, 2 * UNITS))]).astype(np.float32)
            weights |= {"bridge.kernel": kernel, "bridge.bias": np.zeros(2 * UNITS, np.float32)}
        return cls(words, weights)

    def examples(self, messages: Sequence[Tokens], social: np.ndarray, replies: Sequence[Tokens] = ()) -> Arrays:
        examples = self._padded("message_", messages) | {"social": social.astype(np.float32)}
        return examples | (self._padded("reply_", replies) if replies else {})

    def fit(self, examples: Arrays, validation: Arrays, schedule: loop.Schedule) -> "PaperModel":
        learner = Learner(Objective(_loss, dropout=0.2, boosts={"bridge.kernel": 0.02}), self.weights, examples)
        return replace(self, weights=loop.fit(learner, examples, schedule, paths.home() / "checkpoints", validation))

    def generate(self, messages: Sequence[Tokens], social: np.ndarray) -> list[list[str]]:
        """Decode greedily."""
        examples, replies = self.examples(messages, social), []
        for first in range(0, len(messages), 256):
            batch = loop.take(examples, np.arange(first, min(first + 256, len(messages))))
            for ids in self._greedy(batch).numpy().tolist():
                replies.append([self.words[at] for at in ids[: (ids + [_END]).index(_END)]])
        return replies

    @cached_property
    def _greedy(self) -> tf.types.experimental.GenericFunction:
        weights = tf.nest.map_structure(tf.constant, self.weights)
        inputs = dict.fromkeys(("message_ids", "message_mask"), tf.TensorSpec([None, None], tf.int32))
        signature = [inputs | {"social": tf.TensorSpec([None, 2])}]
        return tf.function(lambda batch: _decode(weights, batch), input_signature=signature, autograph=False)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    def _padded(self, prefix: str, texts: Sequence[Tokens]) -> Arrays:
        ids = np.zeros((len(texts), LONGEST + 2), np.int32)
        for row, tokens in enumerate(texts):
            numbers = [_START, *(self._index.get(token, _UNKNOWN) for token in tokens[:LONGEST]), _END]
            ids[row, : len(numbers)] = numbers
        return {f"{prefix}ids": ids, f"{prefix}mask": (ids > 0).astype(np.int32)}


def _first_state(weights: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
    words = dropout(tf.gather(weights["encoder.words"], batch["message_ids"]))
    blank = tf.zeros([tf.shape(words)[0], 2 * UNITS])
    _, state = layers.lstm(weights, "encoder", words, batch["message_mask"], blank)
    return dense(weights, "bridge", tf.concat([state, batch["social"]], -1)) if "bridge.kernel" in weights else state


def _loss(weights: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
    real = batch["reply_mask"][:, 1:] > 0
    words = dropout(tf.gather(weights["decoder.words"], batch["reply_ids"][:, :-1]))
    outputs, _ = layers.lstm(weights, "decoder", words, real, _first_state(weights, batch, dropout))
    logits = dense(weights, "word", dropout(tf.boolean_mask(outputs, real)))
    targets = tf.boolean_mask(batch["reply_ids"][:, 1:], real)
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits))


def _decode(weights: Tensors, batch: Tensors) -> tf.Tensor:
    def step(last: tuple[tf.Tensor, tf.Tensor], _: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        state = layers.lstm_step(weights, "decoder", tf.gather(weights["decoder.words"], last[0]), last[1])
        return tf.argmax(dense(weights, "word", state[:, :UNITS]), -1, tf.int32), state

    start = tf.fill(tf.shape(batch["social"])[:1], _START), _first_state(weights, batch, Dropout())
    return tf.transpose(tf.scan(step, tf.range(LONGEST), start)[0])
