"""Check a reworded text against its approved content, trusting nothing about how it was made."""

import re

from firsttrip.social import guard_rules
from firsttrip.social.masking import mask
from firsttrip.social.neural_scorer import shipped_scorer
from firsttrip.text.segments import count_segments, is_gsm7
from firsttrip.text.sentences import split_sentences

FOLLOWS = 0.8


def fault(content: str, text: str, template: str | None = None) -> str | None:
    """Why `text` may not be sent for `content`, or None when it may."""
    if not content.strip():
        return "there is no content"
    if costs_too_much(content, text):
        return "it costs more than one more SMS segment"
    masked = mask(content, template)
    if (wording := masked.apply_to(text)) is None:
        return "it changes a name, number or link"
    return masked_fault(masked.text, wording.replace("’", "'"))


def masked_fault(content: str, wording: str) -> str | None:
    content, wording = _changed_parts(content, wording)
    if content == wording:
        return None
    if broken := guard_rules.fault(content, wording):
        return broken
    scorer = shipped_scorer()
    if miscases(content, wording):
        return "it puts a name in lower case, or a capital inside a sentence"
    if scorer.follows(wording, content) < FOLLOWS:
        return "it says less than the content, or something else"
    if scorer.follows(content, wording) < FOLLOWS:
        return "it says more than the content"
    return None


def costs_too_much(content: str, text: str) -> bool:
    return count_segments(text) > count_segments(content) + 1 or (is_gsm7(content) and not is_gsm7(text))


def miscases(content: str, wording: str) -> bool:
    """A sentence's first word may be a name, unless the scorer's vocabulary has it in lower case."""
    names = {word for word in re.findall(r"\b[A-Z][a-z]+", content) if not shipped_scorer().knows(word.lower())}
    inside = set(re.findall(r"(?<=[\w,}] )[A-Z][a-z]+", wording))
    return any(name not in wording for name in names) or bool(inside - names) or bool(re.match("[a-z]", wording))


def _changed_parts(content: str, wording: str) -> tuple[str, str]:
    """Without the last sentences that both share, so that the model reads all of what differs."""
    ours, theirs = split_sentences(content), split_sentences(wording)
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    return " ".join(ours), " ".join(theirs)
