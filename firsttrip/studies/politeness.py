"""How well the two politeness models tell the outer quartiles apart, in and across domains."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from firsttrip.files.markdown_table import Table
from firsttrip.inference.model import ServedModel
from firsttrip.social import SocialScorer
from firsttrip.training import judge
from firsttrip.training import politeness as train_politeness
from firsttrip.training.corpora.politeness import DOMAINS, Request, read
from firsttrip.training.metrics import Estimate, share

FitAndScore = Callable[[Sequence[Request], Sequence[str]], np.ndarray]

TRAINING_SETS = {domain: (domain,) for domain in DOMAINS} | {"both": DOMAINS}

# The example messages of Wang et al. (2020), section 4.2, by the score that they report.
_EXAMPLES = {
    0.27: "Please download the Partner app to confirm your account: <URL>",
    0.43: "Hello <Name>, are you still interested in partnering with us? You’re so close to hitting the road and "
    "making some money while driving.",
    0.97: "Hello, my name is <Name> your Account Specialist. Good news! It looks like your background check has "
    "passed! The final step to earning with us is uploading your registration. Could you please text me a clear "
    "photo of your registration so I can upload it to your account?",
}


def run(corpora: Path, transformer: bool, encoder: str | None, trained_judge: Path | None) -> list[Table]:
    requests = read(corpora)
    models: dict[str, FitAndScore] = {"SVM": lambda train, texts: np.array([*map(train_politeness.fit(train), texts)])}
    if transformer:
        models["judge"] = lambda train, texts: judge.politeness(judge.fit(train, encoder or judge.ENCODER), texts)
    rows = [
        [name, trained_on, *cross_validate(requests, domains, model).values()]
        for name, model in models.items()
        for trained_on, domains in TRAINING_SETS.items()
    ]
    scorer, second = SocialScorer(svm=True), trained_judge and ServedModel(trained_judge, judge.LABELS)
    examples = [
        [
            text[:40] + "...",
            paper,
            scorer.score(text).politeness,
            second.probabilities(text)["polite"] if second else "",
        ]
        for paper, text in _EXAMPLES.items()
    ]
    return [
        Table("Accuracy on the outer quartiles, 5-fold", ["Model", "Trained on", *DOMAINS], rows),
        Table("The paper's example messages", ["Message", "Paper", "SVM", "Judge"], examples),
    ]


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
