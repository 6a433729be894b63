"""Cut a vocabulary, whose table is most of a small model's size."""

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer


def prune(tokenizer: Tokenizer, texts: Iterable[str], size: int) -> tuple[list[int], Tokenizer]:
    """Keep `size` pieces of a SentencePiece vocabulary: those in `texts`, then the commonest lower-case ones.

    Returns their former ids too. A word that loses its piece is spelt with shorter ones.
    """
    spec = json.loads(tokenizer.to_str())
    pieces = spec["model"]["vocab"]
    used = Counter(token for encoding in tokenizer.encode_batch(list(texts)) for token in encoding.ids)
    special = {token["id"] for token in spec["added_tokens"] if token["id"] < 4}

    def rank(index: int) -> tuple[bool, int, bool, float]:
        piece, score = pieces[index]
        letters = piece.removeprefix("▁")
        plain = letters.isascii() and letters.isalnum() and letters == letters.lower()
        return index in special or (letters.isascii() and len(letters) <= 1), min(used[index], 3), plain, score

    kept = sorted(sorted(range(len(pieces)), key=rank, reverse=True)[:size])
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] in special]
    return kept, Tokenizer.from_str(json.dumps(spec))
