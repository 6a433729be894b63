"""Fit the generator's reading of a driver's mood and of a content's news."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from firsttrip import paths
from firsttrip.inference.model import ServedModel
from firsttrip.social.masking import mask, with_stand_ins
from firsttrip.social.situation import FILE, MOODS, NEWS, features
from firsttrip.training.wordings import Item


def fit(items: Sequence[Item], folder: Path) -> None:
    encoder = ServedModel(paths.MODELS / "sentences")
    weights: dict[str, np.ndarray] = {}
    moods = {item.message: item.mood for item in items if item.message and item.mood}
    news = {with_stand_ins(mask(item.content).text): item.news for item in items if item.news}
    for head, labels, labelled in (("mood", MOODS, moods), ("news", NEWS, news)):
        table = np.array([features(encoder.output(text), text) for text in labelled], np.float32)
        model = LogisticRegression(C=5, max_iter=500).fit(table, [labels.index(each) for each in labelled.values()])
        kernel, bias = np.zeros((table.shape[1], len(labels)), np.float32), np.full(len(labels), -30, np.float32)
        kernel[:, model.classes_], bias[model.classes_] = model.coef_.T, model.intercept_
        weights |= {f"{head}.kernel": kernel, f"{head}.bias": bias}
    save_file(weights, folder / FILE)
