"""The one intent by which Rasa's rules choose between onboarding and a project's own additions."""

from collections.abc import Sequence
from dataclasses import dataclass

from firsttrip.understanding.classifier import IntentClassifier
from firsttrip.understanding.facts import Act, Fact, Question, Unreadable

UNSURE = "nlu_fallback"
ANSWERS = ("answer", "affirm", "deny", "correct_answer")

_OURS = (
    *ANSWERS,
    *("greet", "goodbye", "thank", "acknowledge", "complain", "opt_out", "other_language", "out_of_scope"),
    *("ask_status", "ask_person", "ask_help", "ask_web_link"),
)


@dataclass(frozen=True)
class Intent:
    """`statement` is the text where it could be a bare answer, and otherwise empty."""

    name: str
    confidence: float
    statement: str = ""


def choose(text: str, found: Sequence[Fact], classifier: IntentClassifier, threshold: float, likeness: float) -> Intent:
    if not text or any(isinstance(fact, Unreadable) for fact in found):
        return Intent(UNSURE, 1.0)
    if must_be_heeded(found):
        return Intent("opt_out", 1.0)
    questions = [fact for fact in found if isinstance(fact, Question)]
    guesses = [classifier.guess(words) for words in (text, *(question.words for question in questions))]
    sure = [g for g in guesses if g.confidence >= threshold and (g.likeness >= likeness or g.intent in ANSWERS)]
    if own := [guess for guess in sure if guess.intent not in _OURS and not guess.intent.startswith("faq_")]:
        return Intent(own[0].intent, own[0].confidence)
    if questions:
        faq = questions[0].faq  # Rasa knows an entry of the table only if it is an intent too
        return Intent(faq if faq and faq in classifier.intents else "out_of_scope", questions[0].confidence)
    return Intent(sure[0].intent if sure else UNSURE, guesses[0].confidence, text)


def must_be_heeded(found: Sequence[Fact], in_form: bool = False) -> bool:
    """No rule or form of a project's own may take an opt-out or a withdrawal of consent for its input."""
    acts = {fact.name for fact in found if isinstance(fact, Act)}
    return bool(acts & {"opt_out", "withdraw"} or (in_form and acts & {"maybe_opt_out", "person"}))
