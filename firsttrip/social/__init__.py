"""Measure the politeness and positivity of a text, and word a reply at chosen levels of both."""

from firsttrip.social.generator import Reply, ReplyGenerator
from firsttrip.social.scores import Scores, SocialScorer
from firsttrip.social.strategies import find_strategies

__all__ = ["Reply", "ReplyGenerator", "Scores", "SocialScorer", "find_strategies"]
