"""Take a message apart into what it answers and what it asks, since one text often does both."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from firsttrip.text.plain import plain
from firsttrip.text.segments import LONGEST_MESSAGE
from firsttrip.text.sentences import split_sentences

if TYPE_CHECKING:  # the action server needs only Clause, and so no scikit-learn
    from firsttrip.understanding.classifier import Guess, IntentClassifier

UNSURE = "nlu_fallback"
ANSWERS = ("answer", "affirm", "deny", "correct_answer")

_SMALL_TALK = ("greet", "thank", "acknowledge", "complain", "goodbye")
_MOST_SENTENCES = 8
_SURELY_AN_ANSWER = 0.9
_WORTH_KEEPING = 0.01
_AUXILIARY = r"(?:can|could|do|does|did|is|are|was|will|would|should|am|may|have|has)"
_WH_QUESTION = (
    r"(?:how (?:long|much|many|old|soon|often|come)|(?:what|where|when|how|who)['’]?s"
    rf"|(?:what \w+|which \w+|what|where|when|why|who|how) {_AUXILIARY}|(?:what|how) (?:about|if))\b"
)
_OPENS_QUESTION = re.compile(rf"\W*(?:(?:but|and|also|so|btw),? )*{_WH_QUESTION}", re.I)
_MAY_OPEN_QUESTION = re.compile(
    rf"(?<= )(?:(?:but|and|also|so|btw),? )*(?:{_WH_QUESTION}|{_AUXILIARY} (?:i|you|u|we|they|there)\b"
    r"|(?:does|is|are|can|will|would) (?:it|that|this|my|the|a|an|someone)\b)",
    re.I,
)
_LEADS_INTO_QUESTION = re.compile(r"\b(?:if|when|once|after|before|while|know|wondering|me|sure|idea)\W*$", re.I)
_SETS_UP_QUESTION = re.compile(r"\W*(?:(?:but|and|so) )?(?:if|when|once|after|before|while|what|how|why|where)\b", re.I)


@dataclass(frozen=True)
class Clause:
    """`asks` is true of any question, and `may_answer` of a statement that could answer one.

    `odds` holds the likeliest intents' probabilities, for whoever knows the context to choose among.
    """

    text: str
    intent: str
    confidence: float
    asks: bool
    may_answer: bool
    yes_no_question: bool = False
    odds: dict[str, float] = field(default_factory=dict)

    def as_yes_no_question(self) -> Clause:
        """Once the detector has found one in it. "Did that already" only starts like a question."""
        if not self.asks and self.intent in ANSWERS and self.confidence >= _SURELY_AN_ANSWER:
            return self
        return replace(self, yes_no_question=True, asks=True, may_answer=False)


@dataclass(frozen=True)
class ClauseReader:
    """An intent counts when its probability reaches `threshold` and an example of it is at least `likeness` alike."""

    classifier: IntentClassifier
    threshold: float = 0.5
    likeness: float = 0.5

    def read(self, text: str) -> list[Clause]:
        if len(text) > LONGEST_MESSAGE:
            return []
        sentences = [sentence for sentence in split_sentences(text) if plain(sentence)]
        if len(sentences) > _MOST_SENTENCES:
            sentences = [*sentences[: _MOST_SENTENCES - 1], " ".join(sentences[_MOST_SENTENCES - 1 :])]
        parts = [part for sentence in sentences for part in self._split(sentence)]
        return [self._clause(part, asks, text if len(parts) > 1 else None) for part, asks in parts]

    def _split(self, sentence: str) -> list[tuple[str, bool]]:
        """A sentence, or its statement and the question that runs on from it without a full stop."""
        asks = bool(re.search(r"\?\W*$", sentence) or _OPENS_QUESTION.match(sentence))
        if not _SETS_UP_QUESTION.match(sentence):
            for start in [found.start() for found in _MAY_OPEN_QUESTION.finditer(sentence)][:3]:
                before, after = sentence[:start].strip(), sentence[start:]
                if not plain(before) or _LEADS_INTO_QUESTION.search(before):
                    continue
                if self._is_request(self.classifier.guess(before)):
                    continue
                if _OPENS_QUESTION.match(after) or self._is_request(self.classifier.guess(after)):
                    return [(before, False), (after, True)]
        return [(sentence, asks)]

    def _clause(self, text: str, asks: bool, whole: str | None) -> Clause:
        guess = self.classifier.guess(text)
        if asks and whole and not (self._is_request(guess) and guess.confidence > 0.9):
            # "My license is from Ohio. Can I use it?" needs its first sentence.
            in_context = self.classifier.guess(whole)
            if self._is_request(in_context) and (
                in_context.confidence > guess.confidence or not self._is_request(guess)
            ):
                guess = in_context
        answers = sum(guess.probabilities.get(intent, 0.0) for intent in ANSWERS)
        intent = guess.intent if self._is_sure(guess) else UNSURE
        may_answer = not asks and (answers >= 0.25 or (intent == UNSURE and guess.intent != "other_language"))
        is_familiar = asks and guess.likeness >= self.likeness
        odds = {name: each for name, each in guess.probabilities.items() if is_familiar and each >= _WORTH_KEEPING}
        return Clause(text, intent, guess.confidence, asks, may_answer, odds=odds)

    def _is_sure(self, guess: Guess) -> bool:
        own_words = guess.intent in (*ANSWERS, "out_of_scope", "other_language")
        return guess.confidence >= self.threshold and (own_words or guess.likeness >= self.likeness)

    def _is_request(self, guess: Guess) -> bool:
        return self._is_sure(guess) and guess.intent not in (*ANSWERS, *_SMALL_TALK)
