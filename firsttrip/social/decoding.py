"""Sample wordings word by word, so that each sentence is copied once and only phrases that fit are added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from firsttrip.social.phrases import COPY, Phrase
from firsttrip.social.situation import Slot

START, END, UNKNOWN = "<start>", "<end>", "<unknown>"

_WIDEST_GAP = 5.0  # in nats, so that the hotter candidates try phrases that the model rarely saw

# Takes each candidate's last token and how many sentences it has copied, and gives logits over the vocabulary.
Step = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass
class Wording:
    phrases: list[Phrase] = field(default_factory=list)
    log_probability: float = 0.0


@dataclass
class _Node:
    """A tree of the phrases that can come next. A leaf holds its phrase, and the slot that follows it."""

    children: dict[int, "_Node"] = field(default_factory=dict)
    phrase: Phrase | None = None
    next_slot: int = 0


def sample(
    step: Step, slots: Sequence[Slot], vocabulary: dict[str, int], temperatures: np.ndarray, random: np.random.Generator
) -> list[Wording]:
    """One wording for each temperature."""
    roots = [_tree(slots, first, vocabulary) for first in range(len(slots) + 1)]
    wordings = [Wording() for _ in temperatures]
    nodes = dict.fromkeys(range(len(wordings)), roots[0])
    tokens, copied = np.full(len(wordings), vocabulary[START], np.int32), np.zeros(len(wordings), np.int32)
    while nodes:
        logits = step(tokens, copied)
        logits = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        for row, node in list(nodes.items()):
            odds = logits[row, options := list(node.children)]
            noisy = np.maximum(odds, odds.max() - _WIDEST_GAP) / temperatures[row] + random.gumbel(size=len(odds))
            tokens[row] = token = options[noisy.argmax()]
            wordings[row].log_probability += float(logits[row, token])
            copied[row] += token == vocabulary[COPY]
            nodes[row] = node = node.children[token]
            if node.phrase:
                wordings[row].phrases.append(node.phrase)
                nodes[row] = roots[node.next_slot]
            elif token == vocabulary[END]:
                del nodes[row]
    return wordings


def _tree(slots: Sequence[Slot], first: int, vocabulary: dict[str, int]) -> _Node:
    root = _Node()
    for index, slot in enumerate(slots[first:], first):
        for phrase in slot.options:
            if all(token in vocabulary for token in phrase.tokens):
                node = root
                for token in phrase.tokens:
                    node = node.children.setdefault(vocabulary[token], _Node())
                node.phrase, node.next_slot = phrase, index + 1
        if not slot.optional:
            return root
    root.children[vocabulary[END]] = _Node()
    return root
