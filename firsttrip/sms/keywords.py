"""Texts that are exact, and need no reading: carriers' keywords, reactions, and quotations of our own texts."""

import re
from collections.abc import Iterable

from firsttrip.text.plain import plain
from firsttrip.text.sentences import split_sentences

_BY_TWILIO = ("stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout")
_ALSO_STOPS = ("stop all", "opt out", "unsub", "alto", "parar", "pare", "basta", "baja", "cancelar", "detener", "salir")
_KEYWORDS = {
    **dict.fromkeys(_BY_TWILIO, "stop"),
    **dict.fromkeys(["start", "unstop"], "start"),
    **dict.fromkeys(["help", "info"], "help"),
    "yes": "yes",
}
_COURTESY = re.compile(r"\b(?:please|pls|plz|thanks|thank you|thx|ty|now|por favor|gracias|sent from my .*)\b")
# A capitalised name on a line of its own or after a dash, or anything that is set off by a mark.
_SIGNATURE = re.compile(
    r"(?:\n\W*|\s[-–—] ?)(?!(?:I|My|The|That|This|Wrong|Wait|Not)\b)(?:[A-Z][\w.'’]*[ ,]*){1,3}\W*$"
    r"|\s[~*=<\[|]+[^\n]{1,30}$"
)
_DRIVERS_OWN = {*_BY_TWILIO, "yes", "yeah", "yep", "no", "nope", "not", "done", "agree", "i", "my", "dont", "please"}
_QUOTATION = re.compile(r"[“\"„«「](.{4,})[”\"“»」]", re.DOTALL)
_REACTION = re.compile(
    r"(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Removed an? [\w ]+ from|(?:Reacted )?\W{1,12} to)"
    r"\W{0,3} (?:[“\"].*[”\"]\W*|an? (?:image|attachment|movie))",
    re.DOTALL,
)
_FOOTER = re.compile(
    r"\b(?:reply|text|txt|send)(?: with)? \W?stop\W? ?(?:to|2) ?"
    r"(?:unsub\w*|opt.?out|cancel|end|quit|stop)(?: ms?g\w*)?\b\.?",
    re.IGNORECASE,
)
_LONGEST_LEAD, _SHORTEST_QUOTED = 6, 4  # words


def meaning(text: str, company: str = "", ours: Iterable[str] = ()) -> str | None:
    """stop, start, help or yes for a keyword that Twilio acts on itself, `stop in words`, `reaction`, or None.

    `ours` are the last texts that we sent to this number.
    """
    text = text.strip()
    if keyword := _KEYWORDS.get(text.lower()):
        return keyword
    if _REACTION.fullmatch(text) or _is_reaction_to(text, ours):
        return "reaction"
    words = _COURTESY.sub("", plain(_SIGNATURE.sub("", text)).replace(plain(company), ""))
    if (bare := " ".join(dict.fromkeys(words.split()))) in (*_BY_TWILIO, *_ALSO_STOPS) and "?" not in text:
        return "stop in words"
    return "start" if bare in ("start", "unstop") else None


def stops(text: str) -> bool:
    return meaning(text) in ("stop", "stop in words")


def without_quotations(text: str, ours: Iterable[str]) -> str:
    """Our own sentences are never the driver's words, and nor is the footer of an automatic text."""
    for sentence in {sentence for sent in ours for sentence in split_sentences(sent)}:
        if len(sentence.split()) >= _SHORTEST_QUOTED:
            text = re.sub(rf"[“\">]* ?{re.escape(sentence)}[”\"]?", " ", text, flags=re.IGNORECASE)
    return _FOOTER.sub(" ", text).strip() or text.strip()


def _is_reaction_to(text: str, ours: Iterable[str]) -> bool:
    """In any language, a phone sends a few words and then the start of our text, in quotation marks."""
    if not (found := _QUOTATION.search(text)) or plain(text[found.end() :]):
        return False
    quoted, lead = " ".join(plain(found[1]).split()[:-1]), plain(text[: found.start()]).split()
    is_ours = len(quoted.split()) > 1 and any(plain(sent).startswith(quoted) for sent in ours)
    return is_ours and len(lead) <= _LONGEST_LEAD and _DRIVERS_OWN.isdisjoint(lead) and not text[0].islower()
