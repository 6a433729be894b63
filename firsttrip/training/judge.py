"""A fine-tuned transformer as a second judge of politeness. The generator never sees it."""

from collections.abc import Sequence

import numpy as np

from firsttrip.inference.model import softmax
from firsttrip.training.corpora.politeness import Request
from firsttrip.training.loop import Schedule
from firsttrip.training.transformer import Transformer

ENCODER = "cross-encoder/nli-deberta-v3-base"
LABELS = ("impolite", "polite")

_SHARPNESS = 4.0  # turns the scores at the quartiles' edges into targets of about 0.15 and 0.85


def fit(requests: Sequence[Request], encoder: str = ENCODER, epochs: int = 3) -> Transformer:
    """Learn from every request, the middle quartiles too, with its raters' mean score as a soft target."""
    model = Transformer.pretrained(encoder, LABELS)
    targets = softmax(np.array([[0, _SHARPNESS * request.score] for request in requests]))
    examples = model.examples([request.text for request in requests], targets)
    return model.fit(examples, Schedule([np.arange(len(requests))] * epochs, 4e-5, batch_size=64 if epochs > 1 else 24))


def politeness(model: Transformer, texts: Sequence[str]) -> np.ndarray:
    return softmax(model.outputs(texts))[:, 1]
