"""Politeness: a linear SVM over strategies and unigrams, with its margin scaled to a probability."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from firsttrip import paths
from firsttrip.social.strategies import sentence_tokens, strategies_in

SHIPPED = paths.MODELS / "politeness"


def features(text: str) -> set[str]:
    sentences = sentence_tokens(text)
    return {token for tokens in sentences for token in tokens} | {f"[{name}]" for name in strategies_in(sentences)}


@dataclass(frozen=True)
class PolitenessModel:
    bias: float
    weights: dict[str, float]

    def __call__(self, text: str) -> float:
        margin = self.bias + math.fsum(self.weights.get(feature, 0.0) for feature in features(text))
        return (1 + math.tanh(margin / 2)) / 2

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.json").write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> "PolitenessModel":
        return cls(**json.loads((folder / "model.json").read_text()))
