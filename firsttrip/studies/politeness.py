"""How well the two politeness models tell the outer quartiles apart, in and across domains."""

from collections.abc import Callable, Sequence

import numpy as np

from firsttrip.corpora.politeness import DOMAINS, Request
from firsttrip.yesno.metrics import Estimate, share

FitAndScore = Callable[[Sequence[Request], Sequence[str]], np.ndarray]

TRAINING_SETS = {domain: (domain,) for domain in DOMAINS} | {"both": DOMAINS}


def cross_validate(
    requests: Sequence[Request], domains: Sequence[str], fit_and_score: FitAndScore, folds: int = 5
) -> dict[str, Estimate]:
    """Accuracy in each domain of a model trained on `domains`. Every request is tested once, and never trained on."""
    fold_of = np.random.default_rng(0).permutation(len(requests)) % folds
    right: dict[str, list[bool]] = {domain: [] for domain in DOMAINS}
    for fold in range(folds):
        train = [r for r, at in zip(requests, fold_of, strict=True) if at != fold and r.domain in domains]
        test = [r for r, at in zip(requests, fold_of, strict=True) if at == fold and r.polite is not None]
        for request, score in zip(test, fit_and_score(train, [request.text for request in test]), strict=True):
            right[request.domain].append(bool(score >= 0.5) == request.polite)
    return {domain: share(sum(results), len(results)) for domain, results in right.items()}
