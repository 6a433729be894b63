"""Which common question a driver asks, and whether a yes or a no answers it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firsttrip.project.faq import entry_id
from firsttrip.project.project import Project
from firsttrip.project.steps import Step
from firsttrip.text.plain import plain
from firsttrip.understanding import mentions
from firsttrip.understanding.classifier import IntentClassifier, embed
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import Question
from firsttrip.understanding.faq_index import FaqIndex, Match
from firsttrip.understanding.faq_matching import FITS, MAY_FIT, ranked
from firsttrip.understanding.reader import Reader
from firsttrip.yesno import AnswerInterpreter, QuestionDetector

_ON_TOPIC, _OFF_TOPIC = 10, 0.3  # how much likelier an entry is when the question is about its step, or another
_WITH_STEP = 0.7  # the weight of the reading beside that step's name
_IS_AN_EXAMPLE = 0.97  # so alike that context does not matter
_IS_CLEAR, _IF_CLEAR = 0.75, 0.6  # a reading that clear needs only this share of the likeness
_POINTS_BACK = re.compile(r"(?:\w+ )?(?:same|(?:what|how) a?bout|and for)\b", re.I)
_OVERRULES = 0.85  # a table's entry that fits so well goes before an intent's
_CLOSE, _NAMES_ONE = 0.1, 0.4
_BY_NUMBER = re.compile(
    r"(?:the |number |option )?(?:(1|one|first|1st|former|a)|(2|two|second|2nd|latter|last|b))(?: one)?(?: please)?"
)
_IT, _FEW_WORDS = re.compile(r"\b(?:it|that|this|one)\b", re.I), 7
_SURE_LEAD, _SURE_OF_NUMBERS = 0.95, 0.98
# A yes or no could mislead here: "can't I?" and "A or B?" have no clear yes.
_NO_LEAD = re.compile(r"\b(?:not|no|never|without|or|\w+n['’]t|cant|dont|wont|isnt|doesnt|arent)\b", re.I)


@dataclass(frozen=True)
class QuestionReader:
    """An entry counts when its probability reaches `threshold` and an example of it is at least `likeness` alike."""

    project: Project
    classifier: IntentClassifier
    reader: Reader
    interpreter: AnswerInterpreter
    detector: QuestionDetector
    threshold: float = 0.5
    likeness: float = 0.5

    def read(self, words: str, whole: str, topics: list[Step], follows_up: bool, context: Context) -> Question:
        """`topics` are the steps that the reader took it to be about. `context.city` is where they will work."""
        named = mentions.cities_in(words, self.project.settings)
        city = next((key for key in named if key != context.city), context.city)
        faq, confidence = self._entry(words, whole, topics)
        other = None
        if self.index and (not faq or self._lacks_examples):
            best, *others = self._matches(words, topics, context)
            if best.score >= (_OVERRULES if faq else FITS):
                faq, confidence = best.entry, best.score
                other = next((each.entry for each in others[:1] if confidence - each.score < _CLOSE), None)
            elif not faq and others and best.score >= MAY_FIT and self._lacks_examples:
                faq, confidence, other = best.entry, best.score, others[0].entry
        points_back = _POINTS_BACK.match(words)
        if follows_up and context.last_faq and (named or not faq or points_back):
            return Question(confidence, words, context.last_faq, city)
        lead = self._lead(words, faq, city) if faq and not other else None
        return Question(confidence, words, faq, city, lead, other)

    def chosen(self, text: str, context: Context) -> Question | None:
        """One of the two entries on offer, by its number or in words."""
        if found := _BY_NUMBER.fullmatch(plain(text)):
            return Question(1.0, text, context.offered[1 if found[2] else 0], context.city)
        likeness = {entry: float(embed(text) @ embed(self.project.faq[entry].question)) for entry in context.offered}
        worse, better = sorted(likeness, key=likeness.__getitem__)
        is_clear = likeness[better] >= _NAMES_ONE and likeness[better] - likeness[worse] >= _CLOSE
        return Question(likeness[better], text, better, context.city) if is_clear else None

    def implied(self, text: str, context: Context) -> Question | None:
        """A driver may only tell what has happened: "customer wont open the door"."""
        found = self.read(text, text, [], False, context) if self._lacks_examples else None
        return found if found and found.faq and found.confidence >= FITS else None

    @cached_property
    def index(self) -> FaqIndex | None:
        return FaqIndex([*self.project.faq.values()]) if self.project.faq else None

    @cached_property
    def _lacks_examples(self) -> bool:
        """Whether the table has an entry that the intent classifier knows nothing of."""
        return any(entry not in self.classifier.intents for entry in self.project.faq)

    def _matches(self, words: str, topics: list[Step], context: Context) -> list[Match]:
        """With the step's name only when the question is lost without it, as "how much is it" is."""
        assert self.index
        points_at_step = topics and _IT.search(words) and len(words.split()) <= _FEW_WORDS
        asked = f"{words} {topics[0].name}" if points_at_step else words
        matches = ranked(self.index, self.reader, asked, context.today)
        theirs = [entry_id(name) for step in topics for name in step.questions] if points_at_step else []
        return sorted(matches, key=lambda match: not (match.entry in theirs and match.score >= MAY_FIT))

    def _entry(self, words: str, whole: str, topics: list[Step]) -> tuple[str | None, float]:
        """The question alone, beside its step's name, and in its message: "Mine is from Ohio. Can I use it?"."""
        alone = self.classifier.guess(words)
        is_general = self.project.has_answer(alone.intent) and not self._is_a_steps(alone.intent)
        if is_general and alone.confidence >= _IS_CLEAR and alone.likeness >= _IS_AN_EXAMPLE:
            return alone.intent, alone.confidence
        readings = [(words, 1.0), *((f"{words} {step.name}", _WITH_STEP) for step in topics[:1])]
        readings += [(whole, 1.0)] if whole != words else []
        entries = [
            intent for intent in self.classifier.intents if intent.startswith("faq_") or intent == "out_of_scope"
        ]
        if not any(map(self.project.has_answer, entries)):
            return None, 0.0
        guesses = [self.classifier.guess(text).probabilities for text, _ in readings]
        logs = np.log([[guess[entry] + 1e-6 for entry in entries] for guess in guesses])
        odds = np.exp(np.average(logs, axis=0, weights=[weight for _, weight in readings]))
        odds *= [self._fit(entry, topics) for entry in entries]
        best, confidence = entries[odds.argmax()], float(odds.max() / odds.sum())
        likeness = max(self.classifier.likeness(text, best) for text, _ in readings)
        is_familiar = likeness >= self.likeness * (_IF_CLEAR if confidence >= _IS_CLEAR else 1)
        is_answered = self.project.has_answer(best) and confidence >= self.threshold and is_familiar
        return best if is_answered else None, confidence

    def _fit(self, entry: str, topics: list[Step]) -> float:
        """By the steps' own lists of questions, where the operator gave any."""
        if any(entry in map(entry_id, step.questions) for step in topics):
            return _ON_TOPIC
        return _OFF_TOPIC if self._is_a_steps(entry) and any(step.questions for step in topics) else 1

    def _is_a_steps(self, entry: str) -> bool:
        return any(entry in map(entry_id, step.questions) for step in self.project.settings.steps)

    def _lead(self, words: str, faq: str, city: str | None) -> str | None:
        """Opposite questions share one answer, so the answer is read. One for another city leads with nothing."""
        if _NO_LEAD.search(words) or not self.detector.detect(words).yes_no_question:
            return None
        if faq in self.project.faq and any(answer.when for answer in self.project.faq[faq].answers):
            return None
        answer = self.project.wording(faq, city)
        if "{" in answer or set(mentions.cities_in(answer, self.project.settings)) - {city}:
            return None
        reading = self.interpreter.interpret(words, answer)
        needed = _SURE_OF_NUMBERS if re.search(r"\d", words) else _SURE_LEAD
        return reading.label if reading.label != "middle" and reading.probabilities[reading.label] >= needed else None
