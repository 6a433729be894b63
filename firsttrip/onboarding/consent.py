"""Consent to a background check is never inferred: it is these words, and nothing that qualifies them."""

import re
from collections.abc import Sequence

from firsttrip.intents.clauses import Clause
from firsttrip.yesno.plain import plain

_COURTESY = r"(?:yes|yeah|yep|yup|ok|okay|sure|fine|alright|hi|hello|hey|thanks|thank you|please|go ahead|sounds good)"
_STATEMENT = re.compile(
    rf"(?:{_COURTESY} )*(?:(?:i )?(?:do |hereby )?(?:agree|consent|authori[sz]e)|i give (?:you )?(?:my )?consent)"
    rf"(?: (?:to |with |for )?(?:it|that|this|(?:the|a|this) (?:background )?check))?(?: {_COURTESY})*"
)
_QUALIFIES = re.compile(r"\b(?:but|if|unless|only|long as|provided)\b")


def is_explicit_consent(clauses: Sequence[Clause]) -> bool:
    """A question may follow, as in "I agree. How long does it take?", unless it makes the consent conditional."""
    statements = " ".join(clause.text for clause in clauses if not clause.asks)
    questions = plain(" ".join(clause.text for clause in clauses if clause.asks))
    return "?" not in statements and bool(_STATEMENT.fullmatch(plain(statements))) and not _QUALIFIES.search(questions)
