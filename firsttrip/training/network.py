"""An encoder of the `transformers` library, with its weights by name."""

import inspect
from copy import deepcopy
from functools import partial
from typing import Any

import tensorflow as tf
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, PretrainedConfig, TFAutoModel, TFPreTrainedModel, logging

from firsttrip.inference.shape import Arrays
from firsttrip.training.layers import Tensors
from firsttrip.training.loading import loading

DISTANCES = "encoder/rel_embeddings.weight"  # DeBERTa's table of relative positions

logging.set_verbosity_error()  # it lists the heads that a pretrained model had, at length


class Network:
    """`variables` holds the encoder's weights, and any others in `weights`, such as a head's."""

    def __init__(self, config: PretrainedConfig, weights: Arrays) -> None:
        self._model = TFAutoModel.from_config(deepcopy(config))
        self.variables = load_weights(self._model, weights)
        if _has_short_distances(config):
            for layer in self._model.deberta.encoder.layer:
                layer.attention.self.disentangled_att_bias = partial(_distance_scores, layer.attention.self)

    def states(self, batch: Tensors, training: bool = False) -> tf.Tensor:
        encoder = self._model.get_encoder() if self._model.config.is_encoder_decoder else self._model
        inputs = {"input_ids": batch["ids"], "attention_mask": batch["mask"]}
        if "segments" in batch and "token_type_ids" in inspect.signature(encoder.call).parameters:
            inputs["token_type_ids"] = batch["segments"]
        return encoder(**inputs, training=training)[0]

    def mean_state(self, batch: Tensors, training: bool = False) -> tf.Tensor:
        mask = tf.cast(batch["mask"], tf.float32)[..., None]
        return tf.reduce_sum(self.states(batch, training) * mask, 1) / tf.reduce_sum(mask, 1)


def fetch(
    base: str, max_tokens: int, layers: int | None, kind: Any = TFAutoModel
) -> tuple[PretrainedConfig, Arrays, Tokenizer]:
    """The first `layers` layers of a model on the Hugging Face hub or in a folder."""
    with loading(base):
        config = AutoConfig.from_pretrained(base)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        model = kind.from_pretrained(base, config=config)
        tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    weights = {name: variable.numpy() for name, variable in _by_name(model).items()}
    if config.model_type == "deberta-v2" and max_tokens <= getattr(config, "position_buckets", 0) // 2:
        centre = config.position_buckets  # within half of that, each distance has its own row
        weights[DISTANCES] = weights[DISTANCES][centre - max_tokens : centre + max_tokens]
        config.update({"position_buckets": -1, "max_relative_positions": max_tokens})
    return config, weights, tokenizer


def word_table(weights: Arrays, config: PretrainedConfig) -> str:
    return next(name for name, array in weights.items() if array.ndim == 2 and len(array) == config.vocab_size)


def load_weights(model: TFPreTrainedModel, weights: Arrays) -> Tensors:
    """The model's variables set to `weights`, with new ones for those that it lacks."""
    model.build_in_name_scope()
    own = _by_name(model)
    variables = {name: own[name] if name in own else tf.Variable(array) for name, array in weights.items()}
    for name, variable in variables.items():
        variable.assign(weights[name])
    return variables


def _by_name(model: TFPreTrainedModel) -> dict[str, tf.Variable]:
    """Without the model's own scopes, which Keras numbers anew for each copy."""
    scopes = 1 if model.config.model_type == "t5" else 2
    return {variable.name.split("/", scopes)[-1].removesuffix(":0"): variable for variable in model.weights}


def _has_short_distances(config: PretrainedConfig) -> bool:
    is_v3 = config.model_type == "deberta-v2" and getattr(config, "share_att_key", False)
    return is_v3 and config.position_buckets < 0


def _distance_scores(
    attention: tf.keras.layers.Layer, queries: tf.Tensor, keys: tf.Tensor, _: tf.Tensor, table: tf.Tensor, terms: int
) -> tf.Tensor:
    """DeBERTa's attention by distance, by reshaping. With the library's gathers, training takes 1.4 times as long."""
    heads, width, length = attention.num_attention_heads, attention.attention_head_size, tf.shape(queries)[1]

    def scores(tokens: tf.Tensor, projected: tf.Tensor) -> tf.Tensor:
        """[..., i, j] is token i's product with row `length + j - i` of the rows around the centre."""
        rows = tf.transpose(tf.reshape(projected, [-1, heads, width]), [1, 2, 0])
        centre = rows.shape[2] // 2
        # On a CPU, the gradient of tf.slice is much quicker than that of indexing. tf2onnx misreads a size of -1.
        count = tf.shape(tokens)[0]
        near = tf.slice(rows, [0, 0, centre - length], [heads, width, 2 * length])
        products = tf.reshape(tokens, [-1, heads, length, width]) @ near
        flat = tf.slice(
            tf.reshape(products, [-1, 2 * length * length]), [0, length], [count, length * (2 * length - 1)]
        )
        return tf.slice(tf.reshape(flat, [-1, length, 2 * length - 1]), [0, 0, 0], [count, length, length])

    mirrored = tf.concat([table[:1], table[:0:-1]], 0)
    to_position = scores(queries, attention.key_proj(mirrored[None]))
    from_position = scores(keys, attention.query_proj(table[None]))
    return (to_position + tf.transpose(from_position, [0, 2, 1])) / (terms * width) ** 0.5
