"""Fit the intent classifier on a Rasa project's NLU examples."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from firsttrip.files.yaml_files import read_yaml
from firsttrip.understanding.classifier import SPELLING, IntentClassifier, text_features
from firsttrip.understanding.intents import ANSWERS

_USUAL_EXAMPLES = 25


def fit(texts: Sequence[str], intents: Sequence[str]) -> IntentClassifier:
    table = np.array([text_features(text) for text in texts])
    counts = Counter(intents)
    # An intent that a team adds has few examples, and among thousands of others it would never be likely.
    emphasis = [1 if intent in ANSWERS else max(_USUAL_EXAMPLES / counts[intent], 1) for intent in intents]
    # More threads are far slower while the other servers start.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it stops early on purpose, to bound the wait
        model = LogisticRegression(C=30, max_iter=200, tol=1e-3).fit(table, intents, emphasis)
    names = model.classes_.tolist()
    weights, bias = model.coef_, model.intercept_
    if len(names) == 2:  # scikit-learn then gives the second class's row alone
        weights, bias = np.vstack([0 * weights, weights]), np.hstack([0, bias])
    arrays = {
        "weights": np.ascontiguousarray(weights, np.float32),
        "bias": bias.astype(np.float32),
        "examples": np.ascontiguousarray(table[:, : -SPELLING.n_features]),
        "example_intents": np.array([names.index(intent) for intent in intents]),
    }
    return IntentClassifier(names, arrays)


def read_examples(data: Path) -> tuple[list[str], list[str]]:
    """The texts in `data/nlu`, and their intents."""
    examples = [
        (line.strip().removeprefix("- "), entry["intent"])
        for file in sorted((data / "nlu").glob("*.yml"))
        for entry in read_yaml(file)["nlu"]
        for line in entry["examples"].splitlines()
        if line.strip()
    ]
    return [text for text, _ in examples], [intent for _, intent in examples]
