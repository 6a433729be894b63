"""What a message can say. Each fact has its confidence, and the words that it rests on."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Fact:
    confidence: float
    words: str


@dataclass(frozen=True)
class StepAnswer(Fact):
    """`value` is yes, no or unclear, and only a `sure` one may be recorded. `explicit` is true of "I agree"."""

    step: str
    value: str
    sure: bool
    probabilities: dict[str, float] = field(default_factory=dict)
    explicit: bool = False


@dataclass(frozen=True)
class Value(Fact):
    """For a choice or value step. It is None when that is in doubt, as between the `readings` of a date."""

    step: str
    value: str | None
    readings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Age(Fact):
    """A year of birth alone leaves two ages."""

    least: int
    most: int


@dataclass(frozen=True)
class City(Fact):
    """Where the driver will work. `key` is None for a place that is not served."""

    key: str | None


@dataclass(frozen=True)
class Day(Fact):
    """A promise's or a reminder's, in ISO 8601."""

    date: str


@dataclass(frozen=True)
class Question(Fact):
    """`faq` is None when no entry fits. `city` is the one asked about, and `lead` the yes or no that answers it.

    `other` is an entry that fits as well, so that the driver has to be asked which.
    """

    faq: str | None
    city: str | None = None
    lead: str | None = None
    other: str | None = None


@dataclass(frozen=True)
class Skip(Fact):
    step: str


@dataclass(frozen=True)
class PhotoSubject(Fact):
    """One to each photo that the driver names, in their order. `coming` is true of one that is yet to be sent."""

    step: str
    coming: bool = False


@dataclass(frozen=True)
class Act(Fact):
    """One of the reader's acts, such as `status`, `person` or `opt_out`, or `accept` or `decline` of an offer."""

    name: str


@dataclass(frozen=True)
class Unreadable(Fact):
    """`reason` is too_long, cannot_read, english_only or cannot_help, the name of the response that says so."""

    reason: str


def to_json(fact: Fact) -> dict[str, Any]:
    return {"type": type(fact).__name__, **asdict(fact)}


def from_json(fields: dict[str, Any]) -> Fact:
    kind = next(kind for kind in Fact.__subclasses__() if kind.__name__ == fields["type"])
    return kind(**{name: value for name, value in fields.items() if name != "type"})


def describe(fact: Fact) -> str:
    details = [f"{name} {value}" for name, value in vars(fact).items() if name not in _UNSHOWN and value]
    return f'[{type(fact).__name__} {fact.confidence:.2f}: {", ".join(details)}, from "{fact.words}"]'


_UNSHOWN = ("confidence", "words", "probabilities")
