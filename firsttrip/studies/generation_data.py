"""Messages with agents' replies, split by person or dialogue, for the study of generation."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from nltk.tokenize.treebank import TreebankWordDetokenizer

from firsttrip.errors import InputError
from firsttrip.files.progress import track
from firsttrip.social import SocialScorer
from firsttrip.social.tagging import tokenise
from firsttrip.training.corpora import log, shippable
from firsttrip.training.corpora.dialogue import Dialogue, Exchange, agent_replies

_FEWEST_DIALOGUES = 20


@dataclass(frozen=True)
class Part:
    """`scores` holds each true reply's politeness and positivity."""

    messages: list[list[str]]
    replies: list[list[str]]
    scores: np.ndarray
    exchanges: list[Exchange]


def gather(corpora: Path, log_path: Path | None, pairs: int) -> dict[str, Part]:
    dialogues = log.read(log_path) if log_path else [d for found in shippable.read(corpora).values() for d in found]
    scorer = SocialScorer(svm=True)
    return {
        name: Part(
            [tokenise(exchange.message) for exchange in exchanges],
            [tokenise(exchange.reply) for exchange in exchanges],
            np.array([[*vars(scorer.score(exchange.reply)).values()] for exchange in track(exchanges, "Scoring")]),
            exchanges,
        )
        for name, exchanges in split(dialogues, pairs).items()
    }


def as_text(tokens: Sequence[str]) -> str:
    return TreebankWordDetokenizer().detokenize(tokens).replace(" .", ".")


def split(dialogues: Sequence[Dialogue], pairs: int) -> dict[str, list[Exchange]]:
    """Whole dialogues until there are `pairs` pairs, divided 80/10/10."""
    groups = [list(group) for _, group in groupby(agent_replies(dialogues), lambda exchange: exchange.dialogue)]
    random.Random(0).shuffle(groups)
    groups = groups[: int(np.searchsorted(np.cumsum([len(group) for group in groups]), pairs)) + 1]
    if len(groups) < _FEWEST_DIALOGUES:
        raise InputError(
            f"The study needs {_FEWEST_DIALOGUES} drivers who got a reply within an hour, not {len(groups)}. "
            "Give a longer log, or raise --pairs."
        )
    tenth = len(groups) // 10
    parts = {"train": groups[2 * tenth :], "validation": groups[:tenth], "test": groups[tenth : 2 * tenth]}
    return {name: [exchange for group in part for exchange in group] for name, part in parts.items()}
