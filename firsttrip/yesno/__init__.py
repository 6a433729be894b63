"""Find yes-no questions, and read the answers to them."""

from firsttrip.yesno.detector import Detection, QuestionDetector
from firsttrip.yesno.interpreter import AnswerInterpreter, Reading

__all__ = ["AnswerInterpreter", "Detection", "QuestionDetector", "Reading"]
