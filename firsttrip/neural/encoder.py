"""BERT, RoBERTa and DeBERTa-v3 as one TensorFlow function of named weights.

Named weights let a served ONNX file be turned back into a trainable model. DeBERTa's position tables are cut to the
longest input and do not depend on it, so ONNX Runtime computes them once, at load.
"""

import tensorflow as tf

from firsttrip.neural.layers import Dropout, Tensors, dense
from firsttrip.neural.shape import Shape


def output(shape: Shape, weights: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
    """Logits by label or, for a shape without labels, the mean of the token states."""
    mask = tf.cast(batch["mask"], tf.float32)
    states = tf.gather(weights["words"], batch["ids"])
    if "positions" in weights:
        states += weights["positions"][: tf.shape(mask)[1]]
    if "segment_kinds" in weights:
        states += tf.gather(weights["segment_kinds"], batch["segments"])
    states = dropout(_normalise(shape, weights, "embedding_norm", states))
    for index in range(shape.layers):
        attended = _attend(shape, weights, f"{index}.", states, mask, dropout)
        states = _normalise(shape, weights, f"{index}.attention_norm", states + dropout(attended))
        expanded = tf.nn.gelu(dense(weights, f"{index}.expand", states))
        contracted = dense(weights, f"{index}.contract", expanded)
        states = _normalise(shape, weights, f"{index}.output_norm", states + dropout(contracted))
    if not shape.labels:
        return tf.reduce_sum(states * mask[..., None], 1) / tf.reduce_sum(mask, 1, keepdims=True)
    return dense(weights, "head", dropout(states[:, 0]))


def _normalise(shape: Shape, weights: Tensors, name: str, states: tf.Tensor) -> tf.Tensor:
    centred = states - tf.reduce_mean(states, -1, keepdims=True)
    spread = tf.sqrt(tf.reduce_mean(centred**2.0, -1, keepdims=True) + shape.norm_epsilon)
    return centred / spread * weights[f"{name}.scale"] + weights[f"{name}.bias"]


def _attend(
    shape: Shape, weights: Tensors, layer: str, states: tf.Tensor, mask: tf.Tensor, dropout: Dropout
) -> tf.Tensor:
    length, width = tf.shape(mask)[1], states.shape[-1]
    head_width = width // shape.heads

    def heads(name: str, source: tf.Tensor = states, length: tf.Tensor | int = length) -> tf.Tensor:
        projected = dense(weights, layer + name, source)
        return tf.transpose(tf.reshape(projected, [-1, length, shape.heads, head_width]), [0, 2, 1, 3])

    queries, keys, values = heads("query"), heads("key"), heads("value")
    scores = tf.matmul(queries, keys, transpose_b=True)
    if "distances" in weights:
        table = _normalise(shape, weights, "distance_norm", weights["distances"])[None]
        to_position = tf.matmul(queries, heads("key", table[:, ::-1], table.shape[1]), transpose_b=True)
        from_position = tf.matmul(keys, heads("query", table, table.shape[1]), transpose_b=True)
        scores += _by_distance(to_position, length) + tf.transpose(_by_distance(from_position, length), [0, 1, 3, 2])
        scores /= (3 * head_width) ** 0.5
    else:
        scores /= head_width**0.5
    attention = dropout(tf.nn.softmax(scores + (mask[:, None, None, :] - 1) * 1e4))
    mixed = tf.transpose(tf.matmul(attention, values), [0, 2, 1, 3])
    return dense(weights, layer + "mix", tf.reshape(mixed, [-1, length, width]))


def _by_distance(scores: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
    """Turn scores[..., i, centre + j - i] into [..., i, j] by reshaping, which is far cheaper than gathering."""
    heads, span = scores.shape[1], scores.shape[3]
    first = span // 2
    flat = tf.reshape(scores, [-1, heads, length * span])
    flat = tf.concat([flat[:, :, first:], flat[:, :, :first]], -1)[:, :, : length * (span - 1)]
    return tf.reshape(flat, [-1, heads, length, span - 1])[..., :length]
