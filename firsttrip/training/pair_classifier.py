"""An encoder that is ready to learn the labels of pairs, as one of several runs that differ by their seed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import tensorflow as tf
from transformers import AutoConfig

from firsttrip.training.layers import new_dense
from firsttrip.training.loading import loading
from firsttrip.training.pairs import LABELS
from firsttrip.training.transformer import Transformer


def new(base: str, max_tokens: int, layers: int | None, seed: int) -> Transformer:
    """The seed draws the head's first weights and the dropout."""
    tf.random.set_seed(seed)
    model = Transformer.pretrained(base, LABELS, max_tokens, layers)
    head = new_dense("head", model.config.hidden_size, len(LABELS), np.random.default_rng(seed))
    weights = model.weights | {name: array / 10 for name, array in head.items()}
    if model.config.model_type == "bart":
        # Only the encoder reads the pair, and an idle decoder would double the memory and each checkpoint.
        model.config.decoder_layers = 0
        weights = {name: array for name, array in weights.items() if not name.startswith("decoder/layers")}
    return replace(model, weights=weights)


def forget_earlier() -> None:
    """Keras holds on to each network that was built, which over many runs would fill the memory."""
    tf.keras.backend.clear_session()
    gc.collect()


def is_bart(base: str) -> bool:
    with loading(base):
        return AutoConfig.from_pretrained(base).model_type == "bart"


@contextmanager
def precision(bfloat16: bool) -> Iterator[None]:
    """TensorFlow's option is for the whole process, so it is turned off again."""
    option = "auto_mixed_precision_onednn_bfloat16"
    tf.config.optimizer.set_experimental_options({option: bfloat16})
    try:
        yield
    finally:
        tf.config.optimizer.set_experimental_options({option: False})
