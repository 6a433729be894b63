"""Make a turn of an inbox row, and put whatever Rasa said to it in the outbox as one message."""

from datetime import timedelta
from typing import Any

from firsttrip.clock import now
from firsttrip.experiments.assignment import treatment
from firsttrip.gateway.backends import RasaTurn
from firsttrip.gateway.context import Context
from firsttrip.sms import keywords, outgoing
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
    photos = [item["url"] for item in row.media if item["type"].startswith(("image/", "application/pdf"))]
    opted_out = contacts.is_opted_out(connection, contact.phone)
    metadata = {
        "message_id": row.key,
        "seen": vars(shown),
        "photos": photos,
        "other_files": len(photos) < len(row.media),
        "event": row.event,
        "link": context.tokens.link(context.public_url, row.driver_id) if may_link else None,
        "gets_texts": bool(contact.phone) and not opted_out,
        "muted": row.channel == "sms" and contacts.is_opted_out(connection, contact.phone, at=row.time),
        "levels": treatment(driver, context.project.settings).levels or {"reword": False},
    }
    ours = [sent.body or "" for sent in outbox.find(connection, outgoing.QUOTABLE, driver_id=row.driver_id)]
    text = "" if row.event else keywords.without_quotations(row.text or "", ours)
    onboarding_only = bool(row.event or row.media or driver.handed_over or metadata["muted"])
    return RasaTurn(
        row.driver_id, text, row.channel or outgoing.channel_for(connection, contact), metadata, onboarding_only
    )


def finish(connection: Connection, context: Context, row: Incoming, turn: RasaTurn, said: list[Said]) -> bool:
    """False when Rasa left out one of the responses that onboarding chose."""
    outcome = next((turn.outcome for turn in turns.latest(connection, row.driver_id, message_id=row.key)), None)
    if outcome and len(said) < len(outcome.replies):
        return False
    contact = contacts.find(connection, driver_id=row.driver_id)
    opts_out = bool(outcome and outcome.opts_out)
    is_reply = not opts_out and not turn.metadata["muted"]  # as an experiment counts them
    if not contact or not inbox.mark(connection, row, "done" if is_reply else "ignored"):
        return True
    if opts_out:
        outgoing.confirm_opt_out(connection, context.project, contact, row.id, row.time, turn.channel)
        return True
    if outcome:
        columns: dict[str, Any] = {"question": outcome.open_question, "awaits_driver": outcome.awaits_driver}
        columns |= {"arm": outcome.arm, "target": outcome.levels}
        if row.event and outcome.handed_over:  # staff took over while it was on its way
            inbox.announce(connection, row.driver_id, f"{row.key}:again", row.event)
    else:  # the project's own rules answered, and the question before that still stands
        last = outbox.find(
            connection, 1, driver_id=row.driver_id, status=("queued", *outbox.IN_DOUBT, *outbox.WENT_OUT)
        )
        columns = {"question": last[0].question, "awaits_driver": last[0].awaits_driver} if last else {}
    if said:
        opted_out = turn.channel == "sms" and contacts.is_opted_out(connection, contact.phone)
        text, wording = one_sms(said)
        status = "cancelled" if opted_out or _is_needless(connection, row) else "queued"
        columns |= {"channel": turn.channel, "status": status, "wording": wording, **vars(context.scorer.score(text))}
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
