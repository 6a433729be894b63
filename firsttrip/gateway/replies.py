"""Make a turn of an inbox row, and put whatever Rasa said to it in the outbox as one message."""

from datetime import timedelta
from typing import Any

from firsttrip.clock import now
from firsttrip.dialogue.consent import heed_withdrawal
from firsttrip.experiments.assignment import treatment
from firsttrip.gateway.backends import RasaTurn
from firsttrip.gateway.context import Context
from firsttrip.sms import outgoing
from firsttrip.sms.joining import Said, one_sms
from firsttrip.store import Connection, contacts, inbox, outbox, seen, turns
from firsttrip.store.drivers import load_driver
from firsttrip.store.events import NUDGE
from firsttrip.store.inbox import Incoming

_STILL_AWAKE = timedelta(hours=1)


def stamp(connection: Connection, context: Context, row: Incoming) -> RasaTurn | None:
    """The turn for Rasa, with the question that the driver had really been shown on this channel."""
    contact, driver = contacts.find(connection, driver_id=row.driver_id), load_driver(connection, row.driver_id)
    if _is_needless(connection, row) or not contact or not driver:
        inbox.mark(connection, row, "ignored")
        return None
    if row.channel == "web":
        shown = seen.on_page(connection, row.driver_id, row.time, row.last_shown)
    else:
        shown = seen.by_sms(connection, row.driver_id, row.time, context.project.settings.sms.reading_seconds)
    may_link = row.channel == "sms" and context.public_url
    metadata = {
        "message_id": row.key,
        "seen": vars(shown),
        "photos": [item["url"] for item in row.media if item["type"].startswith(("image/", "application/pdf"))],
        "event": row.event,
        "link": context.tokens.link(context.public_url, row.driver_id) if may_link else None,
        "levels": treatment(driver, context.project.settings).levels or {"reword": False},
    }
    channel = row.channel or outgoing.channel_for(connection, contact)
    onboarding_only = bool(row.event or row.media or driver.handed_over)
    return RasaTurn(row.driver_id, "" if row.event else row.text or "", channel, metadata, onboarding_only)


def finish(connection: Connection, context: Context, row: Incoming, channel: str, said: list[Said]) -> bool:
    """False when Rasa left out one of the responses that onboarding chose."""
    outcome = next((turn.outcome for turn in turns.latest(connection, row.driver_id, message_id=row.key)), None)
    if outcome and len(said) < len(outcome.replies):
        return False
    contact = contacts.find(connection, driver_id=row.driver_id)
    if not contact or not inbox.mark(connection, row, "done"):
        return True
    if outcome:
        columns: dict[str, Any] = {"question": outcome.open_question, "awaits_driver": outcome.awaits_driver}
        columns |= {"arm": outcome.arm, "target": outcome.levels}
        if row.event and outcome.handed_over:  # staff took over while it was on its way
            inbox.announce(connection, row.driver_id, f"{row.key}:again", row.event)
    else:  # the project's own rules answered, and the question before that still stands
        heed_withdrawal(connection, context.project.settings, row.driver_id, row.text or "")
        last = outbox.find(
            connection, 1, driver_id=row.driver_id, status=("queued", *outbox.IN_DOUBT, *outbox.WENT_OUT)
        )
        columns = {"question": last[0].question, "awaits_driver": last[0].awaits_driver} if last else {}
    if said:
        opted_out = channel == "sms" and contacts.is_opted_out(connection, contact.phone)
        text, wording = one_sms(said)
        status = "cancelled" if opted_out or _is_needless(connection, row) else "queued"
        columns |= {"channel": channel, "status": status, "wording": wording, **vars(context.scorer.score(text))}
        outgoing.add(connection, context.project, row.driver_id, row.id, _kind(connection, row), text, **columns)
    return True


def _is_needless(connection: Connection, row: Incoming) -> bool:
    """A nudge, when the driver has written since."""
    return row.event == NUDGE and inbox.wrote_since(connection, row.driver_id, row.time)


def _kind(connection: Connection, row: Incoming) -> str:
    """Only a notice or a nudge waits for the end of quiet hours."""
    if row.event == NUDGE:
        return "nudge"
    asked_for = row.text is not None or (row.event or {}).get("at_once")
    return "reply" if asked_for or inbox.wrote_since(connection, row.driver_id, now() - _STILL_AWAKE) else "notice"
