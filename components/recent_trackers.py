"""Tracker stores that keep only a conversation's last turns, so that a long one is as fast as a short one."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from rasa.core.tracker_store import SQLTrackerStore, TrackerStore
from rasa.shared.core.events import Event, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

_TURNS = 2
_MOST_CONVERSATIONS = 1000
_EVENTS_BEFORE_TRIMMING = 25


class RecentTrackers(TrackerStore):
    """In memory, for the conversations that were last active."""

    def __init__(self, host: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._events: OrderedDict[str, list[Event]] = OrderedDict()

    async def save(self, tracker: DialogueStateTracker) -> None:
        await self.stream_events(tracker)
        self._events.pop(tracker.sender_id, None)
        self._events[tracker.sender_id] = _recent(tracker)
        if len(self._events) > _MOST_CONVERSATIONS:
            self._events.popitem(last=False)

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        events = self._events.get(sender_id)
        return DialogueStateTracker.from_events(sender_id, events, self.domain.slots) if events else None

    async def keys(self) -> Iterable[str]:
        return list(self._events)


class RecentSqlTrackers(SQLTrackerStore):
    """Rasa's SQL store, which replicas share."""

    async def save(self, tracker: DialogueStateTracker) -> None:
        await super().save(tracker)
        if len(tracker.events) > _EVENTS_BEFORE_TRIMMING:
            with self.session_scope() as session:
                theirs = session.query(self.SQLEvent).filter_by(sender_id=tracker.sender_id)
                oldest_kept = theirs.order_by(self.SQLEvent.id.desc()).offset(len(_recent(tracker)) - 1).first()
                theirs.filter(self.SQLEvent.id < oldest_kept.id).delete(synchronize_session=False)
                session.commit()


def _recent(tracker: DialogueStateTracker) -> list[Event]:
    """From the `action_listen` before the earliest turn that is kept."""
    events = list(tracker.events)
    starts = [at for at, event in enumerate(events) if isinstance(event, UserUttered)]
    return events[max(starts[-_TURNS] - 1, 0) :] if len(starts) > _TURNS else events
