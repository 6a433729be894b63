"""The politeness strategies of Danescu-Niculescu-Mizil et al. (2013), found by word patterns in place of a parser."""

import re

from firsttrip.social.positivity import vader
from firsttrip.social.tagging import tokenise
from firsttrip.text.sentences import split_sentences

# Each is searched in a sentence's lower-case tokens, joined by spaces.
_PATTERNS = {
    name: re.compile(rf"(?:{pattern})(?![\w'])")
    for name, pattern in {
        "gratitude": r"\b(?:thanks?|thx|grateful|(?:i|we|i'd|we'd)(?: \w+){0,2} appreciate)",
        "deference": r"^(?:great|good|nice|interesting|cool|excellent|awesome|well done)",
        "greeting": r"^(?:hi|hello|hey|good (?:morning|afternoon|evening))",
        "apologizing": r"\b(?:sorry|oops|whoops|apolog\w+|(?:forgive|excuse|pardon) me)",
        "please": r" please",
        "please_start": r"^please",
        "indirect_btw": r"\b(?:by the way|btw)",
        "direct_question": r"^(?:what|why|who|how)",
        "direct_start": r"^(?:so|then|and|but|or)",
        "counterfactual_modal": r"\b(?:could|would) you",
        "indicative_modal": r"\b(?:can|will) you",
        "first_person_start": r"^(?:i|my|mine|myself)(?:'\w+)?",
        "first_person_plural": r"\b(?:we|our|ours|us|ourselves)(?:'\w+)?",
        "first_person": r" (?:i|my|mine|myself)(?:'\w+)?",
        "second_person": r" (?:you|your|yours|yourself)(?:'\w+)?",
        "second_person_start": r"^(?:you|your|yours|yourself)(?:'\w+)?",
        "hedges": r"\b(?:think|thought|believe|guess|suggest|suppose|assume|wonder\w*|seems?|appears?|maybe|perhaps"
        r"|possibl[ey]|probably|might|apparently|somewhat|likely)",
        "factuality": r"\b(?:in fact|the (?:point|reality|truth)|really|actually|honestly|surely)",
    }.items()
}


def find_strategies(text: str) -> list[str]:
    """The names of the strategies in a text, in alphabetical order."""
    return strategies_in(sentence_tokens(text))


def sentence_tokens(text: str) -> list[list[str]]:
    return [tokenise(sentence) for sentence in split_sentences(text)]


def strategies_in(sentences: list[list[str]]) -> list[str]:
    lines = [" ".join(tokens) for tokens in sentences]
    found = {name for name, pattern in _PATTERNS.items() if any(map(pattern.search, lines))}
    valences = [vader().lexicon.get(token, 0) for tokens in sentences for token in tokens]
    if any(valence >= 1.5 for valence in valences):
        found.add("positive_lexicon")
    if any(valence <= -1 for valence in valences):
        found.add("negative_lexicon")
    return sorted(found)
