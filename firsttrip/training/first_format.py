"""Weights from a model folder that has no config.json, under the names that `transformers` gives them."""

import json
import re
from pathlib import Path

from transformers import BertConfig, DebertaV2Config, PretrainedConfig

from firsttrip.inference.shape import Arrays
from firsttrip.training.network import DISTANCES

_NAMES = {
    r"^words$": "embeddings/word_embeddings/weight",
    r"^positions$": "embeddings/position_embeddings/embeddings",
    r"^segment_kinds$": "embeddings/token_type_embeddings/embeddings",
    r"^distances$": DISTANCES,
    r"^embedding_norm": "embeddings/LayerNorm",
    r"^distance_norm": "encoder/LayerNorm",
    r"^(\d+)\.": r"encoder/layer_._\1/",
    r"/(query|key|value)\.": r"/attention/self/\1{suffix}.",
    r"/mix\.": "/attention/output/dense.",
    r"/attention_norm": "/attention/output/LayerNorm",
    r"/expand\.": "/intermediate/dense.",
    r"/contract\.": "/output/dense.",
    r"/output_norm": "/output/LayerNorm",
    r"LayerNorm\.scale": "LayerNorm/gamma",
    r"LayerNorm\.bias": "LayerNorm/beta",
    r"(/.*)\.(kernel|bias)$": r"\1/\2",
}


def convert(folder: Path, saved: Arrays) -> tuple[PretrainedConfig, Arrays]:
    """Such a folder holds a DeBERTa-v3, or a BERT or RoBERTa whose positions count from 0."""
    described = json.loads((folder / "model.json").read_text())
    sizes = {
        "vocab_size": len(saved["words"]),
        "hidden_size": saved["words"].shape[1],
        "intermediate_size": len(saved["0.expand.bias"]),
        "num_hidden_layers": described["layers"],
        "num_attention_heads": described["heads"],
        "layer_norm_eps": described["norm_epsilon"],
    }
    if "distances" in saved:
        saved = saved | {"distances": saved["distances"][:-1]}  # no input is long enough for the last row
        relative = {
            "relative_attention": True,
            "position_buckets": -1,
            "max_relative_positions": described["max_tokens"],
        }
        version_3 = {"pos_att_type": ["p2c", "c2p"], "share_att_key": True, "norm_rel_ebd": "layer_norm"}
        config, suffix = DebertaV2Config(**sizes, **relative, **version_3, position_biased_input=False), "_proj"
    else:
        tables = {"max_position_embeddings": len(saved["positions"]), "type_vocab_size": len(saved["segment_kinds"])}
        config, suffix = BertConfig(**sizes, **tables), ""
    weights = {}
    for name, array in saved.items():
        for old, new in _NAMES.items():
            name = re.sub(old, new.format(suffix=suffix), name)
        weights[name] = array
    return config, weights
