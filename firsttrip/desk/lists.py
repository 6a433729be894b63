"""The queue and the search, in words that staff use."""

from dataclasses import dataclass

from firsttrip.clock import iso
from firsttrip.project.settings import Settings
from firsttrip.sms import failures
from firsttrip.store import Connection, queue, search
from firsttrip.store.funnel import stage_names
from firsttrip.store.record import DISPUTES

PAGE = 50

_STANDING = {None: "not started", "finished": "has finished", "refused": "not accepted", "city": "choosing a city"}
_KINDS_WITH_A_STEP = {
    "asked for a person": "{}, at {}",
    "stuck": "{} at {}",
    DISPUTES: "{}: {}",
    queue.PHOTO_TO_REVIEW: "{}: {}",
}


@dataclass(frozen=True)
class Row:
    driver_id: str
    name: str | None
    phone: str | None
    about: str
    since: str | None = None
    unread: bool = False
    assignee: str | None = None


@dataclass(frozen=True)
class Page:
    total: int
    rows: list[Row]


def waiting(connection: Connection, settings: Settings, filters: queue.Filters, number: int) -> Page:
    total, found = queue.page(connection, settings, filters, number * PAGE, PAGE)
    rows = []
    for each in found:
        reasons = "; ".join(dict.fromkeys(_reason(settings, *reason) for reason in each.reasons))
        rows.append(Row(each.driver_id, each.name, each.phone, reasons, iso(each.since), each.unread, each.assignee))
    return Page(total, rows)


def matching(connection: Connection, settings: Settings, typed: str, number: int) -> Page:
    total, found = search.search(connection, typed, number * PAGE, PAGE)
    return Page(total, [Row(each.driver_id, each.name, each.phone, standing(settings, each.stage)) for each in found])


def standing(settings: Settings, stage: str | None) -> str:
    return _STANDING.get(stage) or f"next step: {stage_names(settings).get(stage) or str(stage).replace('_', ' ')}"


def _reason(settings: Settings, kind: str, detail: str) -> str:
    if kind == queue.NOT_DELIVERED:
        meaning = failures.of(detail).meaning
        return f"{kind}: {meaning.rstrip('.') if meaning.startswith('Twilio') else meaning[0].lower() + meaning[1:-1]}"
    name = next((step.name for step in settings.steps if step.id == detail), None)
    return _KINDS_WITH_A_STEP[kind].format(kind, name) if name and kind in _KINDS_WITH_A_STEP else kind
