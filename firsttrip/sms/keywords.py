"""Texts that are not a turn of the conversation: opt-outs, Twilio's other keywords, and reactions."""

import re

from firsttrip.understanding.opt_outs import asks_to_stop

_KEYWORDS = {
    **dict.fromkeys(["stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"], "stop"),
    **dict.fromkeys(["start", "unstop"], "start"),
    **dict.fromkeys(["help", "info"], "help"),
    "yes": "yes",
}
_REACTION = re.compile(
    r"(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Removed an? [\w ]+ from|(?:Reacted )?\W{1,12} to)"
    r"\W{0,3} (?:[“\"].*[”\"]\W*|an? (?:image|attachment|movie))",
    re.DOTALL,
)


def meaning(text: str) -> str | None:
    """stop, start, help or yes for a keyword that Twilio acts on itself, `stop in words`, `reaction`, or None."""
    if keyword := _KEYWORDS.get(text.strip().lower()):
        return keyword
    if _REACTION.fullmatch(text.strip()):  # before opt-outs, since it may quote "Reply STOP"
        return "reaction"
    return "stop in words" if asks_to_stop(text) else None


def stops(text: str) -> bool:
    return meaning(text) in ("stop", "stop in words")
