"""Find a content's sentences in a wording of it, through contractions and a few everyday equivalents.

A small model's free paraphrases change the meaning too often ("You mailed your card" for "Your card was mailed"), and
a small entailment model misses too many of those. So each sentence must keep its words, in their order.
"""

import re
from dataclasses import dataclass

from firsttrip.text.sentences import split_sentences

# Each is read as the text beside it.
_SAME = [
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"\b(i|you|we|they|it|that|there)'ll\b", r"\1 will"),
    (r"\b(i|you|we|they)'ve\b", r"\1 have"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(i|you|we|they)'d\b", r"\1 would"),
    (r"\bi'm\b", "i am"),
    (r"\b(it|that|there|here|what|who) (?:is|has(?= \w+(?:ed|en)\b))\b", r"\1's"),
    (r"\b(?:must(?! not| never| have been)|(?<!not )(?:needs?|ha(?:ve|s)) to)\b", "must"),
    (r"\bin order to\b", "to"),
    (r"\bprior to\b", "before"),
    (r"\bapproximately\b", "about"),
    (r"\b(?:typically|normally)\b", "usually"),
    (r"\b(i|you|we|they) have (marked|noted|recorded|saved|filed|flagged|sent)\b", r"\1 \2"),
    (r",? ?\bplease\b(?! note)", ""),
]
# A content's own acknowledgement or apology, for which a wording may have another.
_OPENER = re.compile(
    r"(?:got it|ok|okay|thanks|thank you|(?:i'm )?sorry|unfortunately)(?:[.!]|,(?: but)?)(?: |$)", re.I
)
_ASKS_WITH = re.compile(r"((?:what|which|when|where|how \w+) )?(am|is|are|was|were|have|has|do|will|can|would) (.+)")
_MOST_SUBJECT_WORDS = 4


@dataclass(frozen=True)
class Additions:
    """What a wording has before each of the content's sentences, and after the last. All in lower case."""

    before: list[str]
    after: str


def without_opener(content: str) -> str:
    rest = content[found.end() :] if (found := _OPENER.match(content)) else content
    return rest[0].upper() + rest[1:] if rest else content


def align(content: str, wording: str) -> Additions | None:
    text, position, before = _normal(wording), 0, []
    for sentence in split_sentences(without_opener(content)):
        forms = "|".join(map(re.escape, _forms(sentence)))
        if not (found := re.compile(rf"(?<![\w'])(?:{forms})(?=[,.?!]|$)").search(text, position)):
            return None
        before.append(text[position : found.start()].strip())
        position = found.end()
    return Additions(before, text[position:].strip())


def _forms(sentence: str) -> list[str]:
    """A question may also be embedded, as in "let me know if you have sent it"."""
    body = _normal(sentence).rstrip(".?!")
    if not sentence.endswith("?") or not (asked := _ASKS_WITH.fullmatch(body)):
        return [body]
    link, verb, rest = asked[1] or "if ", asked[2], asked[3].split()
    if verb == "do":
        return [body, link + asked[3]]
    ends = [1] if rest[0] in ("you", "i", "we", "it", "they") else range(2, _MOST_SUBJECT_WORDS + 1)
    return [body, *(_normal(link + " ".join([*rest[:end], verb, *rest[end:]])) for end in ends if end < len(rest))]


def _normal(text: str) -> str:
    text = text.lower()
    for pattern, same in _SAME:
        text = re.sub(pattern, same, text)
    return " ".join(text.split())
