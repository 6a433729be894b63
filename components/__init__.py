"""Rasa graph components and the NLG client."""

from firsttrip.components.answer_interpreter import AnswerInterpreter
from firsttrip.components.gateway_channel import GatewayChannel
from firsttrip.components.message_reader import ClauseClassifier, MessageReader
from firsttrip.components.question_detector import QuestionDetector
from firsttrip.components.recent_trackers import RecentSqlTrackers, RecentTrackers
from firsttrip.components.social_nlg import SocialNlg
from firsttrip.components.stored_trackers import StoredTrackers

__all__ = [
    "AnswerInterpreter",
    "ClauseClassifier",
    "GatewayChannel",
    "MessageReader",
    "QuestionDetector",
    "RecentSqlTrackers",
    "RecentTrackers",
    "SocialNlg",
    "StoredTrackers",
]
