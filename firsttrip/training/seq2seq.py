"""A T5 of the `transformers` library, whose decoder is given the target levels through a dense bridge."""

import string
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow as tf
from tokenizers import Tokenizer
from transformers import AutoConfig, PretrainedConfig, TFAutoModelForSeq2SeqLM

from firsttrip import paths
from firsttrip.inference.shape import Arrays
from firsttrip.social.decoding import BRIDGE_INPUTS, GRAPHS, LONGEST, START, to_ids
from firsttrip.social.masking import MOST_SLOTS
from firsttrip.training import loop, onnx_files, vocabulary
from firsttrip.training.layers import Dropout, Tensors, dense, masked_cross_entropy, new_dense
from firsttrip.training.learner import Learner, Objective
from firsttrip.training.network import fetch, load_weights

_WORDS, _OUTPUT = "shared/embeddings", "lm_head/kernel"
_BRIDGE_UNITS, _BRIDGE_BOOST = 64, 10.0
_BRIDGE_GAIN = 10.0  # T5's embeddings are about this large


@dataclass(frozen=True)
class Example:
    """`levels` is the bridge's input."""

    prompt: str
    levels: np.ndarray
    target: str


@dataclass(frozen=True)
class Seq2Seq:
    config: PretrainedConfig
    weights: Arrays
    tokenizer: Tokenizer
    was_int8: bool = False

    @classmethod
    def pretrained(cls, base: str, texts: Iterable[str], pieces: int) -> "Seq2Seq":
        """With its vocabulary cut to `pieces`, and a new bridge."""
        config, weights, tokenizer = fetch(base, LONGEST, None, TFAutoModelForSeq2SeqLM)
        slots = " ".join(f"<extra_id_{number}>" for number in range(MOST_SLOTS))
        kept, tokenizer = vocabulary.prune(tokenizer, [*texts, *[f"{slots} {string.punctuation}"] * 3], pieces)
        config.vocab_size, random = len(kept), np.random.default_rng(0)
        weights |= {_WORDS: weights[_WORDS][kept], _OUTPUT: weights[_OUTPUT][:, kept]}
        weights |= new_dense("bridge_in", BRIDGE_INPUTS, _BRIDGE_UNITS, random)
        weights |= new_dense("bridge_out", _BRIDGE_UNITS, config.d_model, random)
        return cls(config, weights, tokenizer)

    @classmethod
    def restore(cls, folder: Path) -> "Seq2Seq":
        weights = {name: array for graph in GRAPHS for name, array in onnx_files.read_weights(folder / graph).items()}
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(AutoConfig.from_pretrained(folder), weights, tokenizer, was_int8=True)

    def fit(self, examples: Sequence[Example], schedule: loop.Schedule) -> "Seq2Seq":
        arrays = self._padded("", [each.prompt for each in examples])
        arrays |= self._padded("target_", [each.target for each in examples])
        arrays["levels"] = np.array([each.levels for each in examples])
        network = _Network(self.config, self.weights)
        boosts = {name: _BRIDGE_BOOST for name in self.weights if name.startswith("bridge")}
        # Both word tables stay frozen, so that a word that no example has is still copied.
        objective = Objective(network.loss, frozen={_WORDS, _OUTPUT}, boosts=boosts)
        learner = Learner(objective, network.variables, arrays)
        return replace(self, weights=loop.fit(learner, arrays, schedule, paths.home() / "checkpoints"))

    def save(self, folder: Path) -> None:
        network, spec = _Network(self.config, self.weights), tf.TensorSpec
        names = [f"{part}{layer}" for layer in range(self.config.num_decoder_layers) for part in ("keys", "values")]
        heads, width = self.config.num_heads, self.config.d_kv
        step = {"vectors": spec([None, 1, self.config.d_model]), "levels": spec([None, BRIDGE_INPUTS])}
        step |= {name: spec([1, heads, None, width]) for name in names}
        step |= {f"past_{name}": spec([None, heads, None, width]) for name in names}
        graphs = {
            "words": (network.look_up, {"ids": spec([None, None], tf.int32)}),  # apart, since both the others need it
            "encoder": (network.read, {"vectors": spec([1, None, self.config.d_model])}),
            "decoder": (network.step, step),
        }
        for name, (function, inputs) in graphs.items():
            model = onnx_files.convert(function, network.variables, inputs)
            onnx_files.save_int8(model, folder / f"{name}.onnx", _WORDS, self.was_int8)
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        self.config.save_pretrained(folder)

    def _padded(self, prefix: str, texts: Sequence[str]) -> Arrays:
        ids = np.zeros((len(texts), LONGEST), np.int32)
        for row, text in enumerate(texts):
            pieces = to_ids(self.tokenizer, text)[:LONGEST]
            ids[row, : len(pieces)] = pieces
        return {f"{prefix}ids": ids, f"{prefix}mask": (ids != START).astype(np.int32)}


class _Network:
    def __init__(self, config: PretrainedConfig, weights: Arrays) -> None:
        config = deepcopy(config)
        config.dropout_rate = 0.05
        self._model = TFAutoModelForSeq2SeqLM.from_config(config)
        self.variables = load_weights(self._model, weights)

    def loss(self, _: Tensors, batch: Tensors, dropout: Dropout) -> tf.Tensor:
        so_far = tf.pad(batch["target_ids"][:, :-1], [[0, 0], [1, 0]], constant_values=START)
        logits = self._model(
            input_ids=batch["ids"],
            attention_mask=batch["mask"],
            decoder_inputs_embeds=self._with_levels(tf.gather(self.variables[_WORDS], so_far), batch["levels"]),
            use_cache=False,
            training=dropout.rate > 0,
        ).logits
        return masked_cross_entropy(batch["target_ids"], logits, batch["target_mask"])

    def look_up(self, inputs: Tensors) -> Tensors:
        return {"vectors": tf.gather(self.variables[_WORDS], inputs["ids"])}

    def read(self, inputs: Tensors) -> Tensors:
        """The keys and values by which each layer of the decoder attends to the prompt."""
        states = self._model.encoder(None, inputs_embeds=inputs["vectors"])[0]
        read = {}
        for layer, block in enumerate(self._model.decoder.block):
            attention = block.layer[1].EncDecAttention
            read[f"keys{layer}"], read[f"values{layer}"] = map(
                self._by_head, (attention.k(states), attention.v(states))
            )
        return read

    def step(self, inputs: Tensors) -> Tensors:
        """One more piece. The library's own cached step uses an XLA operation, which ONNX lacks."""
        decoder = self._model.decoder
        outputs: Tensors = {}
        states, length = self._with_levels(inputs["vectors"], inputs["levels"]), tf.shape(inputs["past_keys0"])[2] + 1
        bias = self._bias_by_distance()[..., LONGEST - length :]
        for layer, (own, cross, feed_forward) in enumerate(block.layer for block in decoder.block):
            normed, attention = own.layer_norm(states), own.SelfAttention
            keys = tf.concat([inputs[f"past_keys{layer}"], self._by_head(attention.k(normed))], 2)
            values = tf.concat([inputs[f"past_values{layer}"], self._by_head(attention.v(normed))], 2)
            outputs |= {f"next_past_keys{layer}": keys, f"next_past_values{layer}": values}
            states += self._attend(attention, normed, keys, values, bias)
            prompt = inputs[f"keys{layer}"], inputs[f"values{layer}"]
            states = feed_forward(states + self._attend(cross.EncDecAttention, cross.layer_norm(states), *prompt, 0.0))
        return outputs | {"logits": self._model.lm_head(decoder.final_layer_norm(states))}

    def _with_levels(self, vectors: tf.Tensor, levels: tf.Tensor) -> tf.Tensor:
        bridge = partial(dense, self.variables)
        social = _BRIDGE_GAIN * bridge("bridge_out", tf.tanh(bridge("bridge_in", levels)))
        return vectors + social[:, None]

    def _bias_by_distance(self) -> tf.Tensor:
        """From the last of `LONGEST` pieces to each of them."""
        attention = self._model.decoder.block[0].layer[0].SelfAttention
        with tf.init_scope():
            buckets = attention._relative_position_bucket(
                tf.range(1 - LONGEST, 1), False, attention.relative_attention_num_buckets
            ).numpy()
        return tf.transpose(tf.gather(attention.relative_attention_bias, buckets))[None, :, None]

    def _by_head(self, states: tf.Tensor) -> tf.Tensor:
        shape = [tf.shape(states)[0], -1, self._model.config.num_heads, self._model.config.d_kv]
        return tf.transpose(tf.reshape(states, shape), [0, 2, 1, 3])

    def _attend(
        self, attention: tf.keras.layers.Layer, states: tf.Tensor, keys: tf.Tensor, values: tf.Tensor, bias: tf.Tensor
    ) -> tf.Tensor:
        shares = tf.nn.softmax(tf.matmul(self._by_head(attention.q(states)), keys, transpose_b=True) + bias)
        return attention.o(tf.reshape(shares @ values, [-1, 1, attention.inner_dim]))
