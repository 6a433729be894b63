"""Rebuild the classifier of opt-outs from the project's NLU examples and written answers."""

import random
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from firsttrip import paths
from firsttrip.files.progress import track
from firsttrip.training.intents import read_examples
from firsttrip.training.pairs import written_for_training
from firsttrip.understanding.classifier import text_features
from firsttrip.understanding.opt_outs import WORTH_A_LOOK, second_look

_ANSWERS = 3000
# Some written answers are opt-outs themselves, and carry no label that says so.
_MIGHT_OPT_OUT = ("stop", "text", "messag", "alone", "unsub", "number", "spam", "delete", "remove")


def train(output: Path) -> None:
    texts, intents = read_examples(paths.DATA)
    answers = sorted({pair.answer for pair in written_for_training()})
    others = [answer for answer in answers if not any(word in answer.lower() for word in _MIGHT_OPT_OUT)]
    texts += random.Random(0).sample(others, _ANSWERS)
    opts_out = np.array([intent == "opt_out" for intent in intents] + [False] * _ANSWERS)
    table = np.array([text_features(text) for text in track(texts, "Encoding")])
    first = LogisticRegression(C=10, class_weight={True: 5, False: 1}, max_iter=1000)
    # The second classifier learns from margins of texts that the first had not seen.
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    margins = cross_val_predict(first, table, opts_out, cv=folds, method="decision_function")
    close = np.flatnonzero(margins > WORTH_A_LOOK)
    looks = [second_look(texts[row], margins[row]) for row in track(close, "Reading")]
    models = {
        "first": first.fit(table, opts_out),
        "second": LogisticRegression(max_iter=5000).fit(looks, opts_out[close]),
    }
    arrays = {f"{name}/weights": model.coef_[0].astype(np.float32) for name, model in models.items()}
    arrays |= {f"{name}/bias": model.intercept_.astype(np.float32) for name, model in models.items()}
    save_file(arrays, output / "model.safetensors")
