"""Remind silent drivers. The time of the next nudge is stored when a text goes out."""

from firsttrip.clock import now
from firsttrip.project.project import Project
from firsttrip.sms.quiet_hours import next_waking_time
from firsttrip.store import Connection, contacts, inbox
from firsttrip.store.drivers import city_of
from firsttrip.store.events import NUDGE
from firsttrip.store.priorities import BULK


def queue_due(connection: Connection, project: Project) -> None:
    for contact in contacts.due_a_nudge(connection):
        driver_id = contact.driver_id
        waking = next_waking_time(project.settings, contact.phone or "", city_of(connection, driver_id), time := now())
        if waking > time:
            contacts.update(connection, driver_id, nudge_at=waking)
        elif contact.nudge_at:
            contacts.update(connection, driver_id, nudge_at=None, nudges=contact.nudges + 1)
            key = f"nudge:{driver_id}:{contact.nudge_at.isoformat()}"
            inbox.announce(connection, driver_id, key, NUDGE, priority=BULK)
