"""Classify a text's intent by logistic regression on its sentence embedding and its character n-grams."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from sklearn.feature_extraction.text import HashingVectorizer

from firsttrip import paths
from firsttrip.inference.model import ServedModel, softmax
from firsttrip.text.plain import plain

SPELLING = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=2048, alternate_sign=False)
_SPELLING_WEIGHT = 0.7


@dataclass(frozen=True)
class Guess:
    """`likeness` is the cosine between the text and the nearest example of its likeliest intent."""

    probabilities: dict[str, float]
    likeness: float

    @property
    def intent(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return self.probabilities[self.intent]


@dataclass(frozen=True)
class IntentClassifier:
    intents: list[str]
    arrays: dict[str, np.ndarray]

    def guess(self, text: str) -> Guess:
        odds = softmax(self.arrays["weights"] @ text_features(text) + self.arrays["bias"])
        likeness = self.likeness(text, self.intents[odds.argmax()])
        return Guess(dict(zip(self.intents, odds.tolist(), strict=True)), likeness)

    def likeness(self, text: str, intent: str) -> float:
        examples = self.arrays["examples"][self.arrays["example_intents"] == self.intents.index(intent)]
        return float((examples @ embed(text)).max())

    def save(self, folder: Path) -> None:
        save_file(self.arrays, folder / "classifier.safetensors")
        (folder / "intents.json").write_text(json.dumps(self.intents))

    @classmethod
    def load(cls, folder: Path) -> "IntentClassifier":
        _encoder()
        return cls(json.loads((folder / "intents.json").read_text()), load_file(folder / "classifier.safetensors"))


@cache
def _encoder() -> ServedModel:
    return ServedModel(paths.MODELS / "sentences")


@lru_cache(1024)
def embed(text: str) -> np.ndarray:
    meaning = _encoder().output(plain(text))
    return meaning / np.linalg.norm(meaning)


@lru_cache(64)
def text_features(text: str) -> np.ndarray:
    spelling = SPELLING.transform([plain(text)]).toarray()[0]
    return np.concatenate([embed(text), _SPELLING_WEIGHT * spelling]).astype(np.float32)
