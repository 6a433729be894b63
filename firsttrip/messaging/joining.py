"""One turn is one SMS."""

from collections.abc import Sequence
from typing import Any

from firsttrip.segments import count_segments

_LONGEST_SMS = 1500  # Twilio's 1,600 characters, less room for the first text's notice


def one_sms(texts: Sequence[dict[str, Any]]) -> tuple[str, list[dict[str, Any]]]:
    """A turn's texts joined, with how each was worded. Rewording may cost one segment in all."""
    parts = [dict(text) for text in texts]

    def joined(key: str) -> str:
        return " ".join(part[key] for part in parts)

    while len(parts) > 1 and len(joined("approved_text")) > _LONGEST_SMS:
        del parts[0]  # the open question is last, and must stay
    for part in reversed(parts):
        fits = len(joined("text")) <= _LONGEST_SMS
        if not fits or count_segments(joined("text")) > count_segments(joined("approved_text")) + 1:
            part.update(text=part["approved_text"], wording={"source": "approved"})
    return joined("text"), [{"response": part["response"], **part["wording"]} for part in parts]
