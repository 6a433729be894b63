"""A driver's message, as NLU has understood it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from firsttrip.understanding.clauses import Clause
from firsttrip.yesno import Reading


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
    """A driver's message, or an `event` to speak about. `readings` are NLU's, by question and answer.

    `link` is one that would continue the conversation on the web. `aside` says that the project's own rules have
    answered the message, and `in_form` that one of its forms is waiting for another.
    """

    id: str
    text: str
    clauses: Sequence[Clause]
    readings: dict[tuple[str, str], Reading] = field(default_factory=dict)
    seen: Seen | None = None
    photos: Sequence[str] = ()
    event: dict[str, Any] | None = None
    link: str | None = None
    aside: bool = False
    in_form: bool = False

    @property
    def statement(self) -> str:
        """The part that could be an answer."""
        return " ".join(clause.text for clause in self.clauses if clause.may_answer)

    @property
    def told(self) -> str:
        """All that is not a question, whether it could be an answer or not."""
        return " ".join(clause.text for clause in self.clauses if not clause.asks)

    def has(self, intent: str) -> bool:
        return any(clause.intent == intent for clause in self.clauses)
