"""Word vectors, by which the study of generation compares replies."""

from collections.abc import Sequence

from gensim.models import KeyedVectors, Word2Vec


def fit(texts: Sequence[Sequence[str]]) -> KeyedVectors:
    return Word2Vec(texts, vector_size=100, min_count=2, workers=1, seed=0).wv
