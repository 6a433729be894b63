"""Both measures of a text."""

from dataclasses import dataclass

from firsttrip.social.neural_scorer import shipped_scorer
from firsttrip.social.politeness import PolitenessModel
from firsttrip.social.positivity import positivity


@dataclass(frozen=True)
class Scores:
    politeness: float
    positivity: float


class SocialScorer:
    """With `svm`, politeness comes from the paper's model, which is far quicker and less accurate."""

    def __init__(self, *, svm: bool = False) -> None:
        self._politeness = PolitenessModel.load() if svm else shipped_scorer().politeness

    def score(self, text: str) -> Scores:
        return Scores(round(self._politeness(text), 4), positivity(text))
