"""A fault of the account pauses sending. One text is tried now and then, and the first that goes ends the pause."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from firsttrip.clock import iso, now
from firsttrip.sms import failures
from firsttrip.sms.account import public_url
from firsttrip.store import Connection, pauses
from firsttrip.store.pauses import Pause

_FOR_A_REPORT = timedelta(seconds=15)  # how long Twilio gets to say that a text which it took has failed
_FOR_THE_LIST = timedelta(minutes=2)  # the same, when it has no address to report to
_SAME_FAULT = timedelta(minutes=10)
_QUICK_TRIES = 20

_logger = logging.getLogger("firsttrip.gateway")


@dataclass(frozen=True)
class Fault:
    error: str
    meaning: str
    remedy: str
    since: str


def wait_after(tries: int) -> timedelta:
    return timedelta(seconds=min(5 * 2**tries, 60) if tries < _QUICK_TRIES else 600)


def begin(connection: Connection, error: str, by_report: bool = False) -> None:
    last = pauses.last(connection)
    if last.is_over or last.error != error:
        failure = failures.of(error)
        _logger.error("Sending is paused, and no text is lost. %s (%s) %s", failure.meaning, error, failure.remedy)
    came_back = last.by_report and last.ends_at and now() - last.ends_at < _SAME_FAULT
    if came_back or not last.is_over:
        pauses.save(connection, replace(last, error=error, by_report=by_report, ends_at=None))
    else:
        pauses.save(connection, Pause(error, now(), 0, now() + wait_after(0), by_report))


def may_send(connection: Connection) -> bool:
    pause = pauses.current(connection)
    return not pause or (pause.try_at <= now() and not pause.ends_at)


def count_try(connection: Connection) -> None:
    if pause := _current_locked(connection):
        pauses.save(connection, replace(pause, tries=pause.tries + 1, try_at=now() + wait_after(pause.tries + 1)))


def text_went(connection: Connection, started_at: datetime, delivered: bool) -> None:
    """One that was already on its way when the pause began shows nothing."""
    if (pause := _current_locked(connection)) and started_at > pause.since and (delivered or not pause.ends_at):
        _logger.warning("Twilio takes texts again.")
        is_sure, wait = delivered or not pause.by_report, _FOR_A_REPORT if public_url() else _FOR_THE_LIST
        pauses.save(connection, replace(pause, by_report=not is_sure, ends_at=now() if is_sure else now() + wait))


def twilio_answered(connection: Connection) -> None:
    """A list that can be read shows the credentials to be good, though there may be nothing to send."""
    if (pause := _current_locked(connection)) and pause.error in (failures.WRONG_CREDENTIALS, failures.NO_CONNECTION):
        pauses.save(connection, replace(pause, ends_at=now()))


def try_soon(connection: Connection) -> None:
    """After a restart, since the settings may have been mended."""
    if pause := _current_locked(connection):
        pauses.save(connection, replace(pause, tries=0, try_at=now()))


def fault(connection: Connection) -> Fault | None:
    if not (pause := pauses.current(connection)):
        return None
    failure = failures.of(pause.error)
    return Fault(pause.error, failure.meaning, failure.remedy, iso(pause.since))


def _current_locked(connection: Connection) -> Pause | None:
    pause = pauses.last(connection) if pauses.current(connection) else None
    return pause if pause and not pause.is_over else None
