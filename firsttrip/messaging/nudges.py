"""Remind silent drivers. The time of the next nudge is stored when a text goes out."""

from sqlalchemy import select
from sqlalchemy.engine import Connection

from firsttrip.clock import now
from firsttrip.messaging import inbox
from firsttrip.messaging.quiet_hours import next_waking_time
from firsttrip.messaging.schema import contacts
from firsttrip.onboarding.events import NUDGE
from firsttrip.onboarding.project import Project
from firsttrip.onboarding.schema import drivers


def queue_due(connection: Connection, project: Project) -> None:
    due = (
        select(contacts, drivers.c.city)
        .join(drivers)
        .where(contacts.c.nudge_at <= now(), ~drivers.c.handed_over)
        .limit(200)
    )
    for contact in connection.execute(due).all():
        unchanged = contacts.update().filter_by(driver_id=contact.driver_id, nudge_at=contact.nudge_at)
        if (waking := next_waking_time(project.settings, contact.phone, contact.city, now())) > now():
            connection.execute(unchanged.values(nudge_at=waking))
        elif connection.execute(unchanged.values(nudge_at=None, nudges=contact.nudges + 1)).rowcount:
            key = f"nudge:{contact.driver_id}:{contact.nudge_at.isoformat()}"
            inbox.announce(connection, contact.driver_id, key, NUDGE)
