"""Check a reworded text against its approved content, trusting nothing about how it was made."""

import re
from functools import cache

from firsttrip.social.legacy.phrases import COPY, phrases
from firsttrip.text.segments import count_segments, is_gsm7
from firsttrip.text.sentences import split_sentences


def fault(content: str, text: str) -> str | None:
    """Why `text` may not be sent for `content`, or None when it may.

    Every sentence must be there, letter for letter and in order, apart from its first letter's case and its last
    mark. That keeps names, numbers, links and negation. Whatever else there is must be listed social wording.
    """
    if not content.strip():
        return "there is no content"
    added, position = [], 0
    for sentence in split_sentences(content):
        body = sentence.rstrip(".?!") or sentence
        kept = re.compile(rf"(?<!\S)(?:{re.escape(body[0])}|{re.escape(body[0].lower())}){re.escape(body[1:])}")
        found = re.compile(kept.pattern + r"([.?!]*)(?!\S)").search(text, position)
        if not found:
            return f"it changes or drops {sentence!r}"
        *whole, lead = re.split(r"(?<=[.?!])\s+|\n", text[position : found.start()].lstrip())
        mark, was = found[1], sentence[len(body) :]
        if (lead or (was and mark != was)) and f"{lead}{COPY}{mark or '.'}" not in _frames("?" in was):
            return f"it puts {sentence!r} in a frame that is not listed"
        if not was and not lead and "?" in mark:
            return f"it turns {sentence!r} into a question"
        added += whole
        position = found.end()
    closing = split_sentences(text[position:])
    if closing and content.rstrip().endswith("?"):
        return "it goes on after the question"
    if unknown := [sentence for sentence in added + closing if sentence.strip() and sentence not in _sentences()]:
        return f"it adds {unknown[0]!r}"
    if count_segments(text) > count_segments(content) + 1 or is_gsm7(text) != is_gsm7(content):
        return "it costs more than one more SMS segment"
    return None


@cache
def _sentences() -> frozenset[str]:
    return frozenset(phrase.text for phrase in phrases() if COPY not in phrase.text)


@cache
def _frames(for_question: bool) -> frozenset[str]:
    return frozenset(p.text for p in phrases() if COPY in p.text and (p.place == "question") == for_question)
