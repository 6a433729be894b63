"""One driver's texts, straight against a store, with a clock that can be moved."""

import itertools
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from firsttrip import clock
from firsttrip.project.project import Project
from firsttrip.sms import claiming, incoming, outcomes, outgoing
from firsttrip.store import contacts, inbox, outbox

PROJECT = Project.load()
SIDS = (f"SM{number}" for number in itertools.count())


class Line:
    def __init__(self, connection, time, number="+15125550147"):
        self.connection, self.time, self.number, self.project = connection, time, number, PROJECT

    def set(self, **sms):
        settings = self.project.settings
        self.project = replace(PROJECT, settings=settings.copy(update={"sms": settings.sms.copy(update=sms)}))

    def wait(self, **span):
        self.time[0] += timedelta(**span)

    def receive(self, text, **more):
        incoming.receive(
            self.connection, self.project, incoming.Text(next(SIDS), self.number, text, self.time[0], **more)
        )

    def queue(self, text="Done?", **columns):
        driver_id = (
            self.contact.driver_id if self.contact else contacts.create(self.connection, self.number, city="austin")
        )
        cause = inbox.announce(self.connection, driver_id, next(SIDS), {}, "done")
        outgoing.add(
            self.connection, self.project, driver_id, cause, "reply", text, **{"awaits_driver": True, **columns}
        )

    def send(self, error=None):
        """The text that was tried, if any could be."""
        self.wait(milliseconds=1)
        if claimed := claiming.claim(self.connection, self.project):
            self.report(replace(claimed.text, sid=None if error else next(SIDS)), "failed" if error else "sent", error)
            return outbox.find(self.connection, id=claimed.text.id)[0]
        return None

    def report(self, text, status, error=None):
        report = outcomes.Report(text.id, text.sid, status, str(error or ""), self.time[0])
        outcomes.record(self.connection, self.project, report)

    def answer(self, text, **more):
        """Receive a text, and say whether it is due a reply, which then goes out."""
        self.wait(seconds=20)
        self.receive(text, **more)
        if is_turn := (last := self.inbox[0]).status == "pending":
            inbox.mark(self.connection, last, "done")
            self.queue()
            self.send()
        return is_turn

    @property
    def contact(self):
        return contacts.find(self.connection, phone=self.number)

    @property
    def inbox(self):
        return [row for row in inbox.find(self.connection, driver_id=self.contact.driver_id) if row.event != {}]

    @property
    def outbox(self):
        return outbox.find(self.connection, driver_id=self.contact.driver_id)[::-1]


@pytest.fixture
def line(connection, monkeypatch):
    time = [datetime(2026, 6, 1, 17)]  # noon in Austin

    class Moved(datetime):
        @classmethod
        def now(cls, tz=None):
            return time[0]

    monkeypatch.setattr(clock, "datetime", Moved)
    return Line(connection, time)


@pytest.fixture
def other(line):
    return Line(line.connection, line.time, "+15125550148")
