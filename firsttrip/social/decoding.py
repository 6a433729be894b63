"""Run the seq2seq model: read a brief once, and write many replies to it at once, piece by piece."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from firsttrip.inference.model import open_session
from firsttrip.social.masking import SLOT
from firsttrip.social.situation import MOODS, NEWS, PLACES, Brief

GRAPHS = ("words.onnx", "encoder.onnx", "decoder.onnx")
START, END, UNKNOWN = 0, 1, 2
LONGEST = 72  # pieces
BRIDGE_INPUTS = 4 + len(PLACES) + len(MOODS) + len(NEWS)

_OPENING = 3  # pieces that are drawn freely. After them, a reply mostly follows its likeliest course
_LATER_TEMPERATURE = 0.4
_RAREST_FIRST, _RAREST = np.log([0.01, 0.06])  # a piece must be this likely, beside the likeliest
_TAKEN = 1.0  # in nats, against an opening for each reply that has it already


@dataclass(frozen=True)
class Draft:
    text: str
    log_probability: float


def to_ids(tokenizer: Tokenizer, masked: str) -> list[int]:
    return tokenizer.encode(SLOT.sub(lambda slot: f"<extra_id_{int(slot[1]) - 1}>", masked)).ids


def bridge_input(brief: Brief, targets: np.ndarray, own: np.ndarray) -> np.ndarray:
    """For each row of `targets`: politeness and cheer, how far they lie from the content's `own`, and the moment."""
    moment = [brief.place == each for each in PLACES] + [brief.mood == each for each in MOODS]
    moment += [brief.news == each for each in NEWS]
    parts = [4 * (targets - [0.6, 0.2]), 4 * (targets - own), np.tile(moment, (len(targets), 1))]
    return np.concatenate(parts, 1, dtype=np.float32)


class Decoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._words, self._encoder, self._step = (open_session(folder / graph) for graph in GRAPHS)
        self._outputs = [output.name for output in self._step.get_outputs()]

    def write(self, prompt: str, levels: np.ndarray, random: np.random.Generator) -> list[Draft]:
        """A draft for each row of `levels`, less those that do not come to an end."""
        ids = to_ids(self._tokenizer, prompt)
        if len(ids) > LONGEST:
            return []
        names = [output.name for output in self._encoder.get_outputs()]
        read = dict(zip(names, self._encoder.run(None, {"vectors": self._vectors([ids])}), strict=True))
        _, heads, _, width = next(iter(read.values())).shape
        past = {f"past_{name}": np.zeros((len(levels), heads, 0, width), np.float32) for name in read}
        written, odds = [[START] for _ in levels], np.zeros(len(levels))
        rows = np.arange(len(levels))
        for position in range(min(LONGEST, len(ids) + 16)):
            vectors = self._vectors([written[row][-1:] for row in rows])
            results = self._step.run(None, {"vectors": vectors, "levels": levels[rows], **read, **past})
            outputs = dict(zip(self._outputs, results, strict=True))
            log_odds = _log_softmax(outputs["logits"][:, 0])
            chosen = _draw(log_odds, [tuple(written[row]) for row in rows], position < _OPENING, random)
            for row, token in zip(rows, chosen, strict=True):
                written[row].append(int(token))
            odds[rows] += log_odds[np.arange(len(rows)), chosen]
            rows, past = rows[chosen != END], {name: outputs[f"next_{name}"][chosen != END] for name in past}
            if not len(rows):
                break
        return [Draft(self._text(ids), odd) for ids, odd in zip(written, odds.tolist(), strict=True) if ids[-1] == END]

    def _vectors(self, ids: list[list[int]]) -> np.ndarray:
        return self._words.run(None, {"ids": np.array(ids, np.int32)})[0]

    def _text(self, ids: list[int]) -> str:
        return re.sub(r"<extra_id_(\d+)>", lambda slot: f"{{{int(slot[1]) + 1}}}", self._tokenizer.decode(ids)).strip()


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    logits[:, [START, UNKNOWN]] = -np.inf
    shifted = logits - logits.max(1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))


def _draw(
    log_odds: np.ndarray, so_far: list[tuple[int, ...]], is_opening: bool, random: np.random.Generator
) -> np.ndarray:
    """By the Gumbel trick. Drafts are steered apart at the start, so that a driver need not get one opening twice."""
    taken: Counter[tuple[tuple[int, ...], int]] = Counter()
    chosen = []
    for row, prefix in zip(log_odds, so_far, strict=True):
        options = np.flatnonzero(row >= row.max() + (_RAREST if prefix[1:] else _RAREST_FIRST))
        if is_opening:
            scores = row[options] - _TAKEN * np.array([taken[prefix, option] for option in options.tolist()])
        else:
            scores = row[options] / _LATER_TEMPERATURE
        chosen.append(int(options[np.argmax(scores + random.gumbel(size=len(options)))]))
        taken[prefix, chosen[-1]] += 1
    return np.array(chosen)
