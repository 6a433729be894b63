"""Both measures of a text."""

from dataclasses import dataclass

from firsttrip.social.politeness import PolitenessModel
from firsttrip.social.positivity import positivity


@dataclass(frozen=True)
class Scores:
    politeness: float
    positivity: float


class SocialScorer:
    def __init__(self) -> None:
        self._politeness = PolitenessModel.load()

    def score(self, text: str) -> Scores:
        return Scores(round(self._politeness(text), 4), positivity(text))
