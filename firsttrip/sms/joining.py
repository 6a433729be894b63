"""A turn goes in as few texts as hold it, but the disclosure in one of its own."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from firsttrip.project.responses import DISCLOSURE
from firsttrip.text.segments import count_segments

_LONGEST_SMS = 1400  # Twilio's 1,600 characters, less room for the first text's notice


@dataclass
class Said:
    """One of a turn's responses, and how it was worded."""

    response: str | None
    text: str
    approved_text: str
    wording: dict[str, Any]


@dataclass(frozen=True)
class Joined:
    text: str
    wording: list[dict[str, Any]]
    discloses: bool


def as_texts(said: Sequence[Said]) -> list[Joined]:
    groups: list[list[Said]] = []
    for part in (piece for each in said for piece in _in_pieces(each)):
        together = [*groups[-1], part] if groups else []
        is_apart = any(each.response == DISCLOSURE for each in together)
        if together and not is_apart and len(" ".join(each.approved_text for each in together)) <= _LONGEST_SMS:
            groups[-1] = together
        else:
            groups.append([part])
    return [_joined(group) for group in groups]


def _in_pieces(said: Said) -> list[Said]:
    if said.response == DISCLOSURE or len(said.approved_text) <= _LONGEST_SMS:
        return [said]
    pieces = textwrap.wrap(said.approved_text, _LONGEST_SMS, replace_whitespace=False, break_on_hyphens=False)
    return [Said(said.response, piece, piece, {"source": "approved"}) for piece in pieces]


def _joined(group: Sequence[Said]) -> Joined:
    """Rewording may cost one segment in all."""
    parts = [replace(part) for part in group]
    most_segments = count_segments(" ".join(part.approved_text for part in parts)) + 1
    for part in reversed(parts):
        whole = " ".join(each.text for each in parts)
        if len(whole) > _LONGEST_SMS or count_segments(whole) > most_segments:
            part.text, part.wording = part.approved_text, {"source": "approved"}
    wording = [{"response": part.response, **part.wording} for part in parts]
    return Joined(" ".join(part.text for part in parts), wording, parts[0].response == DISCLOSURE)
