"""Texts and pairs of texts as padded token ids."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from firsttrip.inference.shape import Arrays

Text = str | tuple[str, str]

_CHARACTERS_PER_TOKEN = 20  # generous; it only keeps huge inputs from being tokenised in full


def encode(tokenizer: Tokenizer, texts: Sequence[Text], max_tokens: int) -> Arrays:
    rows = [_encode_one(tokenizer, text, max_tokens) for text in texts]
    width = max((len(ids) for ids, _ in rows), default=1)
    batch = {name: np.zeros((len(rows), width), np.int32) for name in ("ids", "segments", "mask")}
    for row, (ids, segments) in enumerate(rows):
        batch["ids"][row, : len(ids)] = ids
        batch["segments"][row, : len(ids)] = segments
        batch["mask"][row, : len(ids)] = 1
    return batch


def is_cut(tokenizer: Tokenizer, text: Text, max_tokens: int) -> bool:
    """Whether `encode` leaves any of the text out."""
    parts = [text] if isinstance(text, str) else text
    limit = max_tokens * _CHARACTERS_PER_TOKEN
    return any(len(part) > limit for part in parts) or len(tokenizer.encode(*parts).ids) > max_tokens


def _encode_one(tokenizer: Tokenizer, text: Text, max_tokens: int) -> tuple[list[int], list[int]]:
    limit = max_tokens * _CHARACTERS_PER_TOKEN
    room = max_tokens - tokenizer.num_special_tokens_to_add(not isinstance(text, str))
    if isinstance(text, str):
        only = tokenizer.encode(text[:limit], add_special_tokens=False)
        only.truncate(room)
        joined = tokenizer.post_process(only)
    else:
        first = tokenizer.encode(text[0][-limit:], add_special_tokens=False)
        second = tokenizer.encode(text[1][:limit], add_special_tokens=False)
        # The first text keeps its end, where the question is, and at least half of the room.
        first.truncate(max(room // 2, room - len(second.ids)), direction="left")
        second.truncate(room - len(first.ids))
        joined = tokenizer.post_process(first, second)
    return joined.ids, joined.type_ids
