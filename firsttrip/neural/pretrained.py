"""Fetch a pretrained encoder, from the Hugging Face hub or a folder, as named weights."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from firsttrip.errors import InputError
from firsttrip.neural.shape import Arrays, Shape

_FAMILIES = ("bert", "roberta", "deberta-v2")
_LONGEST = 128  # past this, DeBERTa groups distances into buckets, which the encoder does not do


def load(base: str, max_tokens: int, layers: int | None = None) -> tuple[Shape, Arrays, Tokenizer]:
    """The first `layers` layers of a model, with position tables cut to `max_tokens`."""
    config = json.loads(_fetch(base, "config.json").read_text())
    family = config.get("model_type")
    if family not in _FAMILIES or (family == "deberta-v2" and not config.get("share_att_key")):
        raise InputError(f"{base} is a {family} model. The encoder must be BERT, RoBERTa or DeBERTa-v3.")
    if max_tokens > _LONGEST:
        raise InputError(f"An input may have at most {_LONGEST} tokens.")
    prefix = family.split("-")[0] + "."
    source = {
        name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): array.astype(np.float32)
        for name, array in load_file(_fetch(base, "model.safetensors")).items()
    }
    shape = Shape(
        base=base,
        layers=min(layers or config["num_hidden_layers"], config["num_hidden_layers"]),
        heads=config["num_attention_heads"],
        norm_epsilon=config["layer_norm_eps"],
        max_tokens=max_tokens,
    )
    tokenizer = Tokenizer.from_file(str(_fetch(base, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return shape, _rename(source, family, shape), tokenizer


def _fetch(base: str, name: str) -> Path:
    if Path(base).is_dir():
        return Path(base) / name
    try:
        return Path(hf_hub_download(base, name))
    except OSError as error:
        raise InputError(f"Could not fetch {name} of the model {base}: {error}") from error


def _rename(source: Arrays, family: str, shape: Shape) -> Arrays:
    weights = {"words": source["embeddings.word_embeddings.weight"]}
    norms = {"embedding_norm": "embeddings.LayerNorm"}
    if family == "deberta-v2":
        table = source["encoder.rel_embeddings.weight"]
        centre = len(table) // 2
        weights["distances"] = table[centre - shape.max_tokens : centre + shape.max_tokens + 1]
        norms["distance_norm"] = "encoder.LayerNorm"
    else:
        first = 2 if family == "roberta" else 0  # RoBERTa counts positions from after its padding id
        weights["positions"] = source["embeddings.position_embeddings.weight"][first : first + shape.max_tokens]
        weights["segment_kinds"] = source["embeddings.token_type_embeddings.weight"]
    suffix = "_proj" if family == "deberta-v2" else ""
    projections = {name: f"attention.self.{name}{suffix}" for name in ("query", "key", "value")}
    projections |= {"mix": "attention.output.dense", "expand": "intermediate.dense", "contract": "output.dense"}
    for index in range(shape.layers):
        layer = f"encoder.layer.{index}."
        norms[f"{index}.attention_norm"] = layer + "attention.output.LayerNorm"
        norms[f"{index}.output_norm"] = layer + "output.LayerNorm"
        for ours, theirs in projections.items():
            weights[f"{index}.{ours}.kernel"] = np.ascontiguousarray(source[f"{layer}{theirs}.weight"].T)
            weights[f"{index}.{ours}.bias"] = source[f"{layer}{theirs}.bias"]
    for ours, theirs in norms.items():
        weights[f"{ours}.scale"], weights[f"{ours}.bias"] = source[f"{theirs}.weight"], source[f"{theirs}.bias"]
    return weights


def prune_vocabulary(
    weights: Arrays, tokenizer: Tokenizer, texts: Iterable[str], size: int
) -> tuple[Arrays, Tokenizer]:
    """Keep `size` pieces of a SentencePiece vocabulary: those in `texts`, then the commonest lower-case ones.

    A word that loses its piece is spelt with shorter ones. Other kinds of vocabulary are returned as they are.
    """
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        return weights, tokenizer
    pieces = spec["model"]["vocab"]
    used = Counter(token for encoding in tokenizer.encode_batch(list(texts)) for token in encoding.ids)
    special = {token["id"] for token in spec["added_tokens"] if token["id"] < 4}

    def rank(index: int) -> tuple[bool, bool, bool, float]:
        piece, score = pieces[index]
        letters = piece.removeprefix("▁")
        plain = letters.isascii() and letters.isalnum() and letters == letters.lower()
        return index in special or (plain and len(letters) == 1), index in used, plain, score

    kept = sorted(sorted(range(len(pieces)), key=rank, reverse=True)[:size])
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] in special]
    return {**weights, "words": weights["words"][kept]}, Tokenizer.from_str(json.dumps(spec))
