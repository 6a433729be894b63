"""What a message is read against."""

from dataclasses import dataclass
from datetime import date

# The open questions that are about no step. Only the last two take a yes or a no.
CITY, PHOTO, WHICH_QUESTION, PERSON, OPT_OUT = "city", "photo", "which question", "person", "opt out"


@dataclass(frozen=True)
class StepInView:
    """`recent` says that the last turn recorded something of the step, and `has_photo` that it filed a photo there.

    A `proposed` one is no step, but a value or a FAQ entry for the reader to accept or turn down.
    """

    id: str
    name: str
    question: str
    done: bool = False
    recent: bool = False
    has_photo: bool = False
    proposed: bool = False


@dataclass(frozen=True)
class Context:
    """`open` is the question that the driver had before them, and `question` its wording.

    `cues` say what else the last turn did: noted the `city`, answered a `question`, gave the `list` of what is left,
    or got a `photo`. `last_faq` is the common question that it answered. `photos` counts those in this message.
    `staff_text` is what staff last wrote, while they have the conversation. `offered` are the two entries that the
    driver was asked to choose between, and `offered_days` the two readings of a date.
    """

    today: date
    open: str | None = None
    question: str = ""
    steps: tuple[StepInView, ...] = ()
    cues: tuple[str, ...] = ()
    last_faq: str | None = None
    photos: int = 0
    city: str | None = None
    staff_text: str = ""
    offered: tuple[str, ...] = ()
    offered_days: tuple[date, ...] = ()
