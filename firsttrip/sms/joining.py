"""One turn is one SMS."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from firsttrip.text.segments import count_segments

_LONGEST_SMS = 1500  # Twilio's 1,600 characters, less room for the first text's notice


@dataclass
class Said:
    """One of a turn's texts, and how it was worded."""

    response: str | None
    text: str
    approved_text: str
    wording: dict[str, Any]


def one_sms(texts: Sequence[Said]) -> tuple[str, list[dict[str, Any]]]:
    """A turn's texts joined, with how each was worded. Rewording may cost one segment in all."""
    parts = [replace(text) for text in texts]
    while len(parts) > 1 and len(" ".join(part.approved_text for part in parts)) > _LONGEST_SMS:
        del parts[0]  # the open question is last, and must stay
    most_segments = count_segments(" ".join(part.approved_text for part in parts)) + 1
    for part in reversed(parts):
        whole = " ".join(each.text for each in parts)
        if len(whole) > _LONGEST_SMS or count_segments(whole) > most_segments:
            part.text, part.wording = part.approved_text, {"source": "approved"}
    return " ".join(part.text for part in parts), [{"response": part.response, **part.wording} for part in parts]
