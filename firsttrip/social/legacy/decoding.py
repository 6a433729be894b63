"""Sample wordings word by word, so that each sentence is copied once and only phrases that fit are added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from firsttrip.social.legacy.phrases import COPY, Phrase
from firsttrip.social.legacy.situation import Slot

START, END, UNKNOWN = "<start>", "<end>", "<unknown>"

_WIDEST_GAP = 5.0  # in nats, so that the hotter candidates try phrases that the model rarely saw

# Takes the unfinished candidates' numbers, last tokens and counts of copied sentences, and gives their logits.
Step = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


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
        rows = np.array(list(nodes))
        logits = step(rows, tokens[rows], copied[rows])
        tokens[rows], odds = _choose(logits, list(nodes.values()), temperatures[rows], random)
        copied[rows] += tokens[rows] == vocabulary[COPY]
        for row, token, log_probability in zip(rows.tolist(), tokens[rows].tolist(), odds.tolist(), strict=True):
            wordings[row].log_probability += log_probability
            nodes[row] = node = nodes[row].children[token]
            if node.phrase:
                wordings[row].phrases.append(node.phrase)
                nodes[row] = roots[node.next_slot]
            elif token == vocabulary[END]:
                del nodes[row]
    return wordings


def _choose(
    logits: np.ndarray, nodes: Sequence[_Node], temperatures: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One of each node's children, drawn by the Gumbel trick, and its log probability."""
    logits = logits - logits.max(1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(1, keepdims=True))
    rows, options = np.array([(row, token) for row, node in enumerate(nodes) for token in node.children]).T
    allowed = np.full(logits.shape, -np.inf, logits.dtype)
    allowed[rows, options] = odds = logits[rows, options]
    floored = np.maximum(odds, allowed.max(1)[rows] - _WIDEST_GAP)
    allowed[rows, options] = floored / temperatures[rows] + random.gumbel(size=len(odds))
    chosen = allowed.argmax(1)
    return chosen, logits[np.arange(len(nodes)), chosen]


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
