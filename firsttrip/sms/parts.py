"""Texts that follow each other closely are one message, as are the parts of a long one."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from firsttrip.clock import now
from firsttrip.store import Connection, inbox
from firsttrip.store.inbox import Incoming
from firsttrip.text.segments import LONGEST_MESSAGE, is_gsm7

_MARK = re.compile(r"^\(?([1-9])(?:/| of )([2-9])\)\s?|^([1-9])/([2-9]):\s?|\s?\(([1-9])/([2-9])\)$")
_MOST_PARTS = 10


def wait_for_more(text: str, seconds: float) -> timedelta:
    """Longer after a text that is plainly not whole."""
    return timedelta(seconds=seconds * (3 if _is_cut(text) or _MARK.search(text) else 1))


def message_to_join(
    connection: Connection, driver_id: str, text: str, time: datetime, seconds: float
) -> Incoming | None:
    """The first text of a message that still waits for more, if this one belongs to it."""
    rows = inbox.find(connection, _MOST_PARTS, driver_id=driver_id, channel="sms")
    first = next((row for row in rows if row.id == (rows[0].part_of or rows[0].id)), None)
    if not first or first.status != "pending" or first.media or first.event or (first.due_at or now()) <= now():
        return None
    so_far = [row.text or "" for row in rows if first.id in (row.id, row.part_of)]
    is_soon = abs(time - rows[0].time) <= wait_for_more(so_far[0], seconds)
    return first if is_soon and len("\n".join([*so_far, text])) <= LONGEST_MESSAGE else None


def whole_text(connection: Connection, first: Incoming) -> str:
    later = inbox.find(connection, driver_id=first.driver_id, part_of=first.id)
    return joined([row.text or "" for row in (first, *reversed(later))])


def joined(texts: Sequence[str]) -> str:
    """Parts can overtake each other. Their marks give the order, or else the one that was not cut comes last."""
    marks = [_MARK.search(text) for text in texts]
    if len(texts) > 1 and all(marks):
        numbered = sorted(zip((next(filter(None, mark.groups())) for mark in marks if mark), texts, strict=True))
        parts = [(_MARK.sub("", text), _is_cut(text), " ") for _, text in numbered]
    else:
        parts = [(text, _is_cut(text), "\n") for text in sorted(texts, key=lambda text: not _is_cut(text))]
    return "".join(text if is_cut else text + gap for text, is_cut, gap in parts).strip()


def _is_cut(text: str) -> bool:
    """As long as a segment holds, alone or beside others."""
    return len(text) in ((152, 153, 159, 160) if is_gsm7(text) else (66, 67, 70))
