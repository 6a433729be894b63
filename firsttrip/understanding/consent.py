"""Consent to a background check is never inferred: it is these words, and nothing that qualifies them."""

import re

from firsttrip.text.plain import plain
from firsttrip.text.sentences import split_sentences

_COURTESY = r"(?:yes|yeah|yep|yup|ok|okay|sure|fine|alright|hi|hello|hey|thanks|thank you|please|go ahead|sounds good)"
_VERB = r"(?:do |hereby )?(?:agree|consent|authori[sz]e)"
_OBJECT = r"(?: (?:to |with |for )?(?:it|that|this|(?:the|a|this|your) (?:background |bg )?(?:check|screening)))?"
_STATEMENT = rf"(?:i {_VERB}|i give (?:you )?(?:my )?consent){_OBJECT}"
_ALONE = re.compile(rf"(?:{_COURTESY} )*(?:{_STATEMENT}|{_VERB}{_OBJECT})(?: {_COURTESY})*")
_AMONG_OTHERS = re.compile(
    rf"(?<!\bdo )(?<!should )(?<!would )(?<!\bcan )\b{_STATEMENT}\b(?! (?:to|with|that|it|my|him|her|them|anyone)\b)"
)
_CONDITION = re.compile(r"\b(?:if|unless|only|long as|provided|jk|kidding)\b|\bnot$")
_RESERVATION = re.compile(r"\b(?:but|before|until|once|when|think|guess|maybe|say|said|typing|type)\b")


def is_nothing_but_consent(text: str) -> bool:
    return "?" not in text and bool(_ALONE.fullmatch(plain(text)))


def holds_consent(text: str) -> bool:
    """Other news, a question or a signature may stand beside it. The reader has to find a yes as well."""
    return any(map(_states_it, split_sentences(text))) and not _CONDITION.search(plain(text))


def _states_it(sentence: str) -> bool:
    if _ALONE.fullmatch(words := plain(sentence)):
        return "?" not in sentence
    return bool(_AMONG_OTHERS.search(words)) and not _RESERVATION.search(words)
