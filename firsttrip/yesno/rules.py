"""The rules of Wang, Rashid and Blanco (2024), section 4.1, for yes-no questions and direct answers."""

import re

from firsttrip.text.sentences import split_sentences

AUXILIARIES = frozenset(
    re.findall(
        r"\S+",
        "do does did don't doesn't didn't is isn't are aren't was wasn't were weren't have haven't has hasn't "
        "can can't could couldn't will won't would wouldn't may might",
    )
)
WH_WORDS = frozenset(["what", "when", "where", "which", "who", "whom", "whose", "why", "how"])
KEYWORDS = dict.fromkeys(["yes", "yea", "yup", "yep", "yeah", "sure"], "yes") | {"no": "no", "nope": "no"}


def words(text: str) -> list[str]:
    found = re.findall(r"[\w']+", text.lower().replace("’", "'"))
    return [stem if (stem := word.split("'")[0]) in WH_WORDS else word for word in found]


def is_question_by_act(act: str) -> bool:
    """Appendix A's acts of SWDA and MRDA. The paper counts SWDA's rhetorical questions too."""
    return act in ("qh", "^g", "g") or act.startswith("qy")


def is_question_by_words(text: str) -> bool:
    """The relaxed lexical rule. The question mark is one of the more than three tokens."""
    found = words(text)
    return (
        text.rstrip().endswith("?") and len(found) >= 3 and WH_WORDS.isdisjoint(found) and bool(AUXILIARIES & {*found})
    )


def keyword_labels(answer: str) -> set[str]:
    """What the polar keywords in the first two sentences say. The strict rules ask for at least one."""
    return {KEYWORDS[word] for sentence in split_sentences(answer)[:2] for word in words(sentence) if word in KEYWORDS}
