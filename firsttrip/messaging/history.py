"""A driver's conversation and checklist, as both pages show them."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import iso
from firsttrip.messaging.outbox import WENT_OUT
from firsttrip.messaging.schema import inbox, outbox
from firsttrip.messaging.tokens import without_links
from firsttrip.onboarding.record import Driver
from firsttrip.onboarding.settings import Settings

MOST_MESSAGES = 500  # from each side


def messages(connection: Connection, driver_id: str, unsent_too: bool = False) -> list[dict[str, Any]]:
    """Oldest first. `sender` is driver, assistant or staff."""
    written = select(inbox).filter_by(driver_id=driver_id).where(inbox.c.text.is_not(None)).order_by(inbox.c.id.desc())
    sent = select(outbox).filter_by(driver_id=driver_id).order_by(outbox.c.id.desc())
    sent = sent if unsent_too else sent.where(outbox.c.status.in_(WENT_OUT))
    found = [
        {"id": row.key, "sender": "driver", "text": row.text, "files": len(row.media), **_common(row, row.time)}
        for row in connection.execute(written.limit(MOST_MESSAGES))
    ]
    for row in connection.execute(sent.limit(MOST_MESSAGES)):
        sender, text = "staff" if row.kind == "staff" else "assistant", without_links(row.body or row.text)
        found.append({"id": row.id, "sender": sender, "text": text, **_common(row, row.sent_at or row.due_at)})
    found.reverse()  # messages of one millisecond keep their order
    return sorted(found, key=lambda message: (message["time"], message["sender"] != "driver"))


def checklist(driver: Driver, settings: Settings) -> list[dict[str, Any]]:
    return [
        {
            "id": step.id,
            "name": step.name,
            "kind": step.kind,
            "state": driver.state(step),
            "open": step.id == driver.open_question,
        }
        for step in settings.steps_in(driver.city)
    ]


def _common(row: Any, time: Any) -> dict[str, Any]:
    return {"time": iso(time), "channel": row.channel, "status": row.status}
