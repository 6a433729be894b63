"""Ask a language model what an answer means, and read its reply."""

import random
import re
from collections.abc import Sequence
from itertools import zip_longest

from firsttrip.training.pairs import LABELS, Pair

NEW_TOKENS = 4
UNREAD = "unread"

# The task of the paper's Figure 3: the pair, and a choice of three words. Small models never say "middle".
_TASK = "Is B saying yes, no or maybe? Reply with one word."
_WORDS = {"yes": "yes", "no": "no", "middle": "maybe"}
_MEANINGS = {word: meaning for meaning, own in _WORDS.items() for word in (meaning, own)}
_MOST_WORDS = 50  # so that five pairs fit into a small model's window


def examples(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """The labels take turns, so that each is shown."""
    chance = random.Random(0)
    shuffled = chance.sample(pairs, len(pairs))
    by_label = [[pair for pair in shuffled if pair.label == label] for label in LABELS]
    chosen = [pair for turn in zip_longest(*by_label) for pair in turn if pair][:count]
    return chance.sample(chosen, len(chosen))


def prompt(pair: Pair, shown: Sequence[Pair]) -> str:
    solved = [f"{_asked(example)} {_WORDS[example.label]}" for example in shown]
    return "\n\n".join([*solved, _asked(pair)])


def label(reply: str) -> str:
    """The first label in the reply's first line. A causal model goes on to make up the next pair."""
    found = re.search(rf"\b({'|'.join(_MEANINGS)})\b", reply.strip().lower().partition("\n")[0])
    return _MEANINGS[found[1]] if found else UNREAD


def _asked(pair: Pair) -> str:
    question, answer = " ".join(pair.question.split()[-_MOST_WORDS:]), " ".join(pair.answer.split()[:_MOST_WORDS])
    return f"A: {question}\nB: {answer}\n\n{_TASK}"
