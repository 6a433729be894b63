"""Split text into sentences, leaving links, numbers and abbreviations whole."""

import re

_BREAK = re.compile(r"(?<=[.!?…])[^\S\n]+|\s*\n\s*")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|st|ave|rd|blvd|ste|apt|inc|co|corp|dept|mt|ft|vs|approx|ext|e\.g|i\.e|u\.s|d\.c)"
    r"|(?<![\w'’])(?-i:[A-Z]))\.$",
    re.IGNORECASE,
)
_ABBREVIATION_BEFORE_NUMBER = re.compile(r"\b(?:no|jan|feb|aug|sept?|oct|nov|dec)\.$", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"\b(?:[ap]\.m|etc)\.$", re.IGNORECASE)


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for gap in _BREAK.finditer(text):
        before, after = text[max(start, gap.start() - 10) : gap.start()], text[gap.end() : gap.end() + 1]
        goes_on = (
            _ABBREVIATION.search(before)
            or (after.isdigit() and _ABBREVIATION_BEFORE_NUMBER.search(before))
            or (not after.isupper() and _TIME_OF_DAY.search(before))
        )
        if "\n" in gap[0] or not goes_on:
            sentences.append(text[start : gap.start()].strip())
            start = gap.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]
