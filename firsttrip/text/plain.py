"""Text as the interpreter sees it. Letter case, punctuation and a greeting are gone, so they cannot change a label."""

import re
import unicodedata

_GREETING = re.compile(
    r"^(?:(?:hi+|hello+|hey+|hiya|heya|howdy|yo|greetings|good (?:morning|afternoon|evening|day))"
    r"(?: there| again| team| guys)? )+"
)
_LETTERS = {"y": "yes", "n": "no"}
_AS_TYPED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ʼ": "", "ʻ": ""}
)
_WORD = re.compile(r"\d+(?:[.:/]\d+)+|[^\W_]+")


def plain(text: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    joined = re.sub(r"['’‘`]|(?<=\d),(?=\d{3}\b)", "", letters.lower())
    return " ".join(_WORD.findall(joined))


def plain_pair(question: str, answer: str) -> tuple[str, str]:
    words = _GREETING.sub("", plain(answer))
    return plain(question), _LETTERS.get(words, words)


def searchable(name: str) -> str:
    """Also without the strokes and ligatures that Unicode does not count as accents."""
    return plain(name).translate(_AS_TYPED)
