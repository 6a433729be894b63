"""A driver's message, as NLU has understood it."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from firsttrip.understanding.facts import Act, Fact

Kind = TypeVar("Kind", bound=Fact)

_FROM_GATEWAY = ("photos", "other_files", "event", "link", "gets_texts", "muted", "masked", "repeated")


@dataclass(frozen=True)
class Seen:
    """The last question that had really gone out when a text was sent, and whether a later reply is on its way.

    `sent_at` is in seconds since 1970.
    """

    question: str | None
    more_coming: bool
    sent_at: float = 0.0


@dataclass(frozen=True)
class Message:
    """The facts of a message, or an `event` to speak about.

    `other_files` is true when something is attached that is no photo. `link` would continue the conversation on the
    web. `gets_texts` says that the driver has a number, and `muted` that they opted out and cannot be answered.
    `masked` says that a private number in it was hidden, and `repeated` that it is their last sentence over again.
    `aside` says that the project's own rules have answered the message, and `in_form` that one of its forms waits.
    """

    id: str
    facts: Sequence[Fact] = ()
    seen: Seen | None = None
    photos: Sequence[str] = ()
    other_files: bool = False
    event: dict[str, Any] | None = None
    link: str | None = None
    gets_texts: bool = False
    muted: bool = False
    masked: bool = False
    repeated: bool = False
    aside: bool = False
    in_form: bool = False

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [fact for fact in self.facts if isinstance(fact, kind)]

    def has(self, *acts: str) -> bool:
        return any(act.name in acts for act in self.all(Act))


def from_gateway(message_id: str, metadata: dict[str, Any], events: Sequence[dict[str, Any]], in_form: bool) -> Message:
    """A message without its facts. `events` are Rasa's before it, and the shell gives no metadata."""
    seen = Seen(**metadata["seen"]) if metadata.get("seen") else None
    last: dict[str, Any] = next((event for event in reversed(events) if event["event"] == "bot"), {})
    how = last.get("metadata") or {}
    asks = re.search(r"\?(?!\w)", how.get("approved_text") or last.get("text") or "")
    if in_form or (asks and "place" not in how):  # after a question of the project's own, a yes is about that one
        seen = Seen("own question", False, seen.sent_at if seen else time.time())
    known = {name: metadata[name] for name in _FROM_GATEWAY if metadata.get(name)}
    return Message(metadata.get("message_id") or message_id, seen=seen, in_form=in_form, **known)
