"""The store's tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Integer, MetaData, String, Table, Text

metadata = MetaData()


def driver_id() -> Column:
    return Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True)


# Times are UTC, without a zone.
drivers = Table(
    "drivers",
    metadata,
    Column("id", String, primary_key=True),
    Column("created_at", DateTime, nullable=False),
    Column("last_turn_at", DateTime),
    Column("city", String),
    Column("open_question", String),
    Column("unclear_answers", Integer, nullable=False, default=0),
    Column("postponed_intent", String),
    Column("revisit_before", DateTime),
    Column("person_requested_at", DateTime),
    Column("handed_over", Boolean, nullable=False, default=False),
    Column("stuck_at", DateTime),
    Column("stage", String, index=True),
    Column("stage_since", DateTime),
)

# What drivers said. Rows are only added, and a step's last row counts.
answers = Table(
    "answers",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("step", String, nullable=False),
    Column("value", String),
    Column("time", DateTime, nullable=False),
    Column("question", Text, nullable=False),
    Column("text", Text, nullable=False),
)

# What staff found, likewise.
verifications = Table(
    "verifications",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("step", String, nullable=False),
    Column("accepted", Boolean, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("reason", Text, nullable=False),
)

# One row to an inbound message, so that a replayed turn changes nothing twice.
turns = Table(
    "turns",
    metadata,
    Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
    Column("message_id", String, primary_key=True),
    Column("time", DateTime, nullable=False),
    Column("text", Text, nullable=False),
    Column("outcome", JSON, nullable=False),
)

photos = Table(
    "photos",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("url", Text, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("step", String),
    Column("reviewed", Boolean, nullable=False),
)

# Readings that staff have labelled. `position` is the reading's place in its turn's outcome.
corrections = Table(
    "corrections",
    metadata,
    Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
    Column("message_id", String, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("label", String, nullable=False),
)

# What may not change under an experiment's name. `arms` is a list of names and levels, the control first.
experiments = Table(
    "experiments",
    metadata,
    Column("name", String, primary_key=True),
    Column("outcome", String, nullable=False),
    Column("arms", JSON, nullable=False),
    Column("started_at", DateTime, nullable=False),
)

exposures = Table(
    "exposures",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("experiment", String, nullable=False, index=True),
    Column("arm", String, nullable=False),
    Column("shares", JSON, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("opted_out_at", DateTime),
)
