"""What every conversation corpus and log is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

_LONGEST_WAIT = timedelta(hours=1)


@dataclass(frozen=True)
class Utterance:
    speaker: str
    text: str
    act: str = ""
    time: datetime | None = None


@dataclass(frozen=True)
class Dialogue:
    """One conversation, or all of one person's messages. An agent's turns have the speaker `agent`."""

    id: str
    turns: tuple[Utterance, ...]


@dataclass(frozen=True)
class Exchange:
    dialogue: str
    message: str
    reply: str


def agent_replies(dialogues: Iterable[Dialogue]) -> Iterator[Exchange]:
    """Each message with the agent's reply to it, which must come within an hour where there are times."""
    for dialogue in dialogues:
        for message, reply in pairwise(dialogue.turns):
            late = message.time and reply.time and reply.time - message.time > _LONGEST_WAIT
            if message.speaker != "agent" and reply.speaker == "agent" and not late:
                yield Exchange(dialogue.id, message.text, reply.text)
