"""The serving generator in TensorFlow.

A transformer reads the driver's message and each sentence of the content. As in Wang et al. (2020), a dense bridge
joins that reading to the social scores and starts an LSTM decoder. The decoder attends to the readings, and writes
social words or `_`, which copies the next sentence whole.
"""

import numpy as np
import tensorflow as tf

from firsttrip.inference.shape import Arrays
from firsttrip.social.phrases import ACTS
from firsttrip.social.situation import MOODS, NEWS
from firsttrip.training import layers
from firsttrip.training.layers import Dropout, Tensors, dense
from firsttrip.training.network import Network

SOCIAL_FEATURES = 4  # the target's politeness and cheer, and the content's own
READING, UNITS = 128, 256

_EMBEDDING = 96
_HEADS = {"mood": MOODS, "news": NEWS, "act": ACTS}


def new_weights(width: int, words: int) -> Arrays:
    """Everything but the transformer, whose states are `width` wide."""
    random = np.random.default_rng(0)
    sizes = {
        "reading": (width, READING),
        "social": (SOCIAL_FEATURES, 32),
        "bridge": (2 * READING + 32, 2 * UNITS),
        "focus": (UNITS, READING),
        "blend": (UNITS + READING, UNITS),
        "word": (UNITS, words),
    } | {name: (width, len(labels)) for name, labels in _HEADS.items()}
    weights = layers.new_embedding("decoder.words.kernel", words, _EMBEDDING, random)
    weights |= layers.new_lstm("decoder.lstm", _EMBEDDING + READING + 32 + 3, UNITS, random)
    for name, (inputs, outputs) in sizes.items():
        weights |= layers.new_dense(f"decoder.{name}", inputs, outputs, random)
    return weights


def start(weights: Tensors, readings: tf.Tensor, real: tf.Tensor, social: tf.Tensor) -> tf.Tensor:
    """The decoder's first state. `readings` holds the message, then the sentences."""
    content = tf.reduce_max(readings[:, 1:] + (real[:, 1:, None] - 1) * 2, 1)
    return tf.tanh(dense(weights, "decoder.bridge", tf.concat([readings[:, 0], content, _social(weights, social)], -1)))


def read(weights: Tensors, pooled: tf.Tensor) -> tf.Tensor:
    return tf.tanh(dense(weights, "decoder.reading", pooled))


def decoder_inputs(
    weights: Tensors, readings: tf.Tensor, real: tf.Tensor, social: tf.Tensor, tokens: tf.Tensor, copied: tf.Tensor
) -> tf.Tensor:
    """For each step: the last token, the next sentence to copy, where that stands, and the social scores."""
    upcoming = tf.matmul(tf.one_hot(copied + 1, tf.shape(readings)[1]), readings * real[..., None])
    left = tf.reduce_sum(real[:, 1:], 1, keepdims=True) - tf.cast(copied, tf.float32)
    place = tf.cast(tf.stack([copied < 1, left < 1.5, left < 0.5], -1), tf.float32)
    levels = _social(weights, social)[:, None] * tf.ones_like(left)[..., None]
    return tf.concat([tf.gather(weights["decoder.words.kernel"], tokens), upcoming, place, levels], -1)


def word_logits(weights: Tensors, outputs: tf.Tensor, readings: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
    scores = tf.matmul(dense(weights, "decoder.focus", outputs), readings, transpose_b=True) / READING**0.5
    attended = tf.matmul(tf.nn.softmax(scores + (real[:, None] - 1) * 1e4), readings)
    return dense(weights, "decoder.word", tf.tanh(dense(weights, "decoder.blend", tf.concat([outputs, attended], -1))))


def step(weights: Tensors, inputs: Tensors) -> Tensors:
    """One step for a batch of candidates of the same content. A state of zeros starts the decoder."""
    rows = tf.ones_like(inputs["social"][:, :1])
    readings = read(weights, inputs["pooled"])[None] * rows[..., None]
    real = tf.ones_like(readings[..., 0])
    fresh = tf.cast(tf.reduce_max(tf.abs(inputs["state"]), -1, keepdims=True) <= 0, tf.float32)
    state = inputs["state"] + fresh * start(weights, readings, real, inputs["social"])
    tokens, copied = inputs["tokens"][:, None], inputs["copied"][:, None]
    values = decoder_inputs(weights, readings, real, inputs["social"], tokens, copied)
    state = layers.lstm_step(weights, "decoder.lstm", values[:, 0], state)
    return {"logits": word_logits(weights, state[:, None, :UNITS], readings, real)[:, 0], "next_state": state}


def situation(weights: Tensors, inputs: Tensors) -> Tensors:
    """Logits of the mood, the news and the acts, for rows of a message and its content's sentences."""
    pooled, real = inputs["pooled"], inputs["real"]
    # News is as bad, or as good, as its most marked sentence.
    by_sentence = dense(weights, "decoder.news", pooled[:, 1:]) + (real[:, 1:, None] - 1) * 1e4
    marked = tf.reduce_max(by_sentence - by_sentence[..., 1:2] + (real[:, 1:, None] - 1) * 1e4, 1)
    return {
        "acts": dense(weights, "decoder.act", pooled[:, 1:]),
        "mood": dense(weights, "decoder.mood", pooled[:, 0]),
        "news": marked,
    }


def loss(network: Network, weights: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
    """A row is one content with several wordings, so the transformer reads it once. A label of -1 is unknown."""
    real = tf.cast(batch["texts"][..., 0] > 0, tf.float32)
    where = tf.where(real > 0)
    ids = tf.gather_nd(batch["texts"], where)
    ids = ids[:, : tf.reduce_max(tf.math.count_nonzero(ids, 1, dtype=tf.int32))]
    states = network.mean_state({"ids": ids, "mask": tf.cast(ids > 0, tf.int32)}, training=dropout.rate > 0)
    pooled = dropout(tf.scatter_nd(where, states, tf.concat([tf.shape(real, tf.int64), [states.shape[-1]]], 0)))
    total = tf.add_n(
        [
            layers.masked_cross_entropy(tf.maximum(batch[name], 0), logits, batch[name] >= 0)
            for name, logits in situation(weights, {"pooled": pooled, "real": real}).items()
        ]
    )
    worded = tf.where(batch["wordings"][..., 0] > 0)
    tokens, copied, social = (tf.gather_nd(batch[name], worded) for name in ("wordings", "copied", "social"))
    length = tf.reduce_max(tf.pad(tf.math.count_nonzero(tokens, 1, dtype=tf.int32), [[0, 1]], constant_values=2))
    readings, real = tf.gather(dropout(read(weights, pooled)), worded[:, 0]), tf.gather(real, worded[:, 0])
    targets = tokens[:, 1:length]
    values = decoder_inputs(weights, readings, real, social, tokens[:, : length - 1], copied[:, : length - 1])
    outputs, _ = layers.lstm(weights, "decoder.lstm", values, targets > 0, start(weights, readings, real, social))
    logits = word_logits(weights, dropout(outputs), readings, real)
    return total + 2 * layers.masked_cross_entropy(targets, logits, targets > 0)


def _social(weights: Tensors, social: tf.Tensor) -> tf.Tensor:
    return tf.tanh(dense(weights, "decoder.social", (social - [0.5, 0.2, 0.5, 0.2]) * [4.0, 6.0, 4.0, 6.0]))
