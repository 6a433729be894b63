"""A request to the NLG server: Rasa's own, or the trimmed one that our client sends."""

import json
import zlib
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field, StrictStr, ValidationError

from firsttrip.project.levels import Levels
from firsttrip.project.responses import Responses, Variation, fill
from firsttrip.remedies import field_problem
from firsttrip.social.situation import Placement
from firsttrip.social.words import opening
from firsttrip.text.segments import LONGEST_MESSAGE

MOST_OPENINGS = 20


class BadRequest(Exception):
    def __init__(self, cause: str, status: int = 400) -> None:
        super().__init__(cause)
        self.status = status


class _Place(BaseModel):
    opens: bool = True
    closes: bool = True
    asks: bool = False
    sombre: bool = False
    moves_on: bool = False
    mood: Literal["none", "answered", "asked", "thanked", "complained"] | None = None


class _Arguments(BaseModel, extra="allow"):
    politeness: float | None = Field(default=None, ge=0, le=1)
    positivity: float | None = Field(default=None, ge=0, le=1)
    place: _Place = _Place()


class _Message(BaseModel):
    text: StrictStr | None = None


class _Tracker(BaseModel):
    slots: dict[str, Any] = {}
    latest_message: _Message = _Message()
    events: list[Any] = []


class _Channel(BaseModel):
    name: StrictStr | None = None


class _Metadata(BaseModel, extra="allow"):
    reword: bool = True
    news: Literal["good", "neutral", "bad"] | None = None


class _Approved(BaseModel, extra="allow"):
    text: StrictStr = ""
    metadata: _Metadata | None = None


class _Body(BaseModel):
    response: StrictStr
    id: StrictStr | None = None
    approved: _Approved | None = None
    filled_from: StrictStr | None = None
    openings: list[StrictStr] = []
    is_draft: bool = False
    arguments: _Arguments = _Arguments()
    tracker: _Tracker = _Tracker()
    channel: _Channel = _Channel()


@dataclass(frozen=True)
class WordingRequest:
    """A person reads a draft before it is sent, so the content owner's sign-off does not bind it."""

    approved: Variation
    levels: Levels
    turn: Placement
    response: str = ""
    is_draft: bool = False


def parse(raw: bytes, responses: Responses, levels: Levels) -> WordingRequest:
    """`levels` apply where the request names none."""
    try:
        body = _Body.parse_obj(json.loads(raw))
    except ValidationError as error:
        first = error.errors()[0]
        raise BadRequest(f"{'.'.join(map(str, first['loc']))}: {field_problem(first)}") from error
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The body is not JSON: {error}. Send one JSON object, in UTF-8.") from error
    if body.approved:
        approved, template = body.approved.dict(exclude_unset=True), body.filled_from
    else:
        variation = _from_domain(body, responses)
        values = {**responses.defaults, **body.tracker.slots, **body.arguments.dict(exclude_unset=True)}
        approved, template = fill(variation, values), variation.get("text")
    events = [event for event in body.tracker.events if isinstance(event, dict)]
    kinds = [event.get("event") for event in events if event.get("event") in ("user", "bot")]
    said = [_text(event.get("text"))[:LONGEST_MESSAGE] for event in events if event.get("event") == "bot"]
    openings = tuple(body.openings[:MOST_OPENINGS] or map(opening, said[-MOST_OPENINGS:]))
    place = body.arguments.place.dict()
    if "place" not in body.arguments.__fields_set__:  # Rasa does not say whether more is to come
        place["opens"] = kinds[-1:] != ["bot"]
    news = (approved.get("metadata") or {}).get("news")
    message, template = _text(body.tracker.latest_message.text), template and _text(template)
    turn = Placement(message, "".join(said[-1:]), news=news, openings=openings, template=template, **place)
    chosen = body.arguments.dict(include={"politeness", "positivity"}, exclude_none=True)
    approved = {**approved, "text": _text(approved.get("text"))}
    return WordingRequest(approved, levels.copy(update=chosen), turn, body.response, body.is_draft)


def _from_domain(body: _Body, responses: Responses) -> Variation:
    fitting = responses.choose(body.response, body.channel.name or "", body.tracker.slots)
    if not fitting:
        raise BadRequest(
            f"response: the domain has no {body.response[:80]!r} for this channel and these slots. "
            "Add it and restart, or start the server with the right --domain.",
            404,
        )
    fitting = [variation for variation in fitting if body.id and variation.get("id") == body.id] or fitting
    return fitting[zlib.crc32(str(len(body.tracker.events)).encode()) % len(fitting)]


def _text(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no tokenizer takes."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
