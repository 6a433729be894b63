"""Retrieve the entries of a table that may answer a question."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load, save
from sklearn.feature_extraction.text import TfidfVectorizer

from firsttrip import paths
from firsttrip.files.disk import write_whole
from firsttrip.project.faq import Entry
from firsttrip.text.plain import plain
from firsttrip.text.sentences import split_sentences
from firsttrip.understanding.classifier import embed

_COMPARED, _RETRIEVED, _SENTENCES, _LONGEST_ARTICLE = 12, 4, 4, 600
# Of the nearest wording, all wordings together, the whole text, the nearest sentence, and the spelling.
_WEIGHTS = np.array([0.25, 0.25, 0.3, 0.1, 0.1])
_SAME = 0.86


@dataclass(frozen=True)
class Match:
    entry: str
    score: float
    wording: str


class FaqIndex:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = list(entries)
        texts = [_texts(entry) for entry in entries]
        self._starts = np.cumsum([0, *map(len, texts)])
        self._vectors = _embedded([text for each in texts for text in each])
        self._centres = np.array([_unit(self._asked(at).mean(0)) for at in range(len(entries))])
        self._wholes = self._vectors[self._starts[:-1]]
        self._spelling = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        self._spelt = self._spelling.fit_transform(
            [plain(" ".join([e.question, *e.examples, e.article[:_LONGEST_ARTICLE]])) for e in entries]
        )

    def retrieve(self, question: str) -> list[Match]:
        """The few likeliest entries, the best first, each worded as its question and its nearest sentence."""
        asked = embed(question)
        centres, wholes = self._centres @ asked, self._wholes @ asked
        near = np.argsort(-(centres + wholes))[:_COMPARED]
        spelling = (self._spelt[near] @ self._spelling.transform([plain(question)]).T).toarray()[:, 0]
        matches = []
        for at, spelt in zip(near, spelling, strict=True):
            entry, wordings, sentences = self._entries[at], self._asked(at) @ asked, self._sentences(at) @ asked
            likeness = np.dot(_WEIGHTS, [wordings.max(), centres[at], wholes[at], sentences.max(), spelt])
            texts = _texts(entry)
            wording = f"{texts[1 + wordings.argmax()]} {texts[1 + len(wordings) + sentences.argmax()]}"
            matches.append(Match(entry.id, float(likeness), wording))
        return sorted(matches, key=lambda match: -match.score)[:_RETRIEVED]

    def twins(self) -> list[tuple[Entry, Entry]]:
        """Entries whose questions mean the same."""
        questions = self._vectors[self._starts[:-1] + 1]
        pairs = np.argwhere(np.tril(questions @ questions.T, -1) >= _SAME)
        return [(self._entries[later], self._entries[earlier]) for later, earlier in pairs]

    def _asked(self, at: int) -> np.ndarray:
        return self._vectors[self._starts[at] + 1 : self._starts[at] + 2 + len(self._entries[at].examples)]

    def _sentences(self, at: int) -> np.ndarray:
        return self._vectors[self._starts[at] + 2 + len(self._entries[at].examples) : self._starts[at + 1]]


def _texts(entry: Entry) -> list[str]:
    article = entry.article[:_LONGEST_ARTICLE]
    return [f"{entry.question} {article}", entry.question, *entry.examples, *split_sentences(article)[:_SENTENCES]]


def _embedded(texts: list[str]) -> np.ndarray:
    """Kept in the home folder, since a large table takes a minute."""
    encoder = (paths.MODELS / "sentences" / "model.onnx").stat().st_size
    path = paths.home() / "cache" / f"faq-{hashlib.sha256(json.dumps([encoder, texts]).encode()).hexdigest()[:16]}"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_whole(path, save({"vectors": np.array([embed(text) for text in texts])}))
    return load(path.read_bytes())["vectors"]


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)
