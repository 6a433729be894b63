"""Cut a vocabulary, whose table is most of a small model's size."""

import json
from collections import Counter
from collections.abc import Iterable

import numpy as np
from tokenizers import Tokenizer


def prune(table: np.ndarray, tokenizer: Tokenizer, texts: Iterable[str], size: int) -> tuple[np.ndarray, Tokenizer]:
    """Keep `size` pieces of a SentencePiece vocabulary: those in `texts`, then the commonest lower-case ones.

    A word that loses its piece is spelt with shorter ones. Other kinds of vocabulary are returned as they are.
    """
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        return table, tokenizer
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
    return table[kept], Tokenizer.from_str(json.dumps(spec))
