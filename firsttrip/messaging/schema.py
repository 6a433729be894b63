"""The tables of messaging. A change here needs a migration in `onboarding/migrations/versions`."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Float, ForeignKey, Integer, String, Table, Text

from firsttrip.onboarding.schema import driver_id, metadata

# A driver who has only used the chat page has no phone.
contacts = Table(
    "contacts",
    metadata,
    Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
    Column("phone", String, unique=True),
    Column("name", String),
    Column("nudge_at", DateTime, index=True),
    Column("nudges", Integer, nullable=False, default=0),
)

# By a hash of the number, and linked to no driver, so that an opt-out outlives `drivers forget`.
subscriptions = Table(
    "subscriptions",
    metadata,
    Column("phone_hash", String, primary_key=True),
    Column("opted_out", Boolean, nullable=False),
    Column("changed_at", DateTime, nullable=False),
)

# Linked to no driver either, so that catching up cannot bring a forgotten driver's texts back.
seen_messages = Table("seen_messages", metadata, Column("sid", String, primary_key=True))

cursors = Table("cursors", metadata, Column("name", String, primary_key=True), Column("time", DateTime, nullable=False))

# Texts, and the events that make the assistant speak first. `status` is pending, done, ignored or failed.
# `channel` is sms or web for what a driver wrote.
inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("key", String, nullable=False, unique=True),
    Column("time", DateTime, nullable=False),
    Column("text", Text),
    Column("media", JSON, nullable=False, default=[]),
    Column("event", JSON(none_as_null=True)),
    Column("status", String, nullable=False, index=True),
    Column("seen_question", String),
    Column("last_shown", Integer),
    Column("channel", String),
    sqlite_autoincrement=True,
)

# `kind` is reply, notice, nudge, confirmation or staff. `status` is one of those in outbox.py.
# `target` holds the levels asked for, and `wording` says of each part whether the model worded it.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    driver_id(),
    Column("inbox_id", Integer, ForeignKey("inbox.id"), nullable=False, unique=True),
    Column("kind", String, nullable=False),
    Column("text", Text, nullable=False),
    Column("question", String),
    Column("awaits_driver", Boolean, nullable=False, default=False),
    Column("wording", JSON, nullable=False, default=[]),
    Column("status", String, nullable=False, index=True),
    Column("due_at", DateTime, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("body", Text),
    Column("started_at", DateTime),
    Column("sent_at", DateTime),
    Column("sid", String, unique=True),
    Column("error", String),
    Column("channel", String, nullable=False, default="sms"),
    Column("handled", Boolean, nullable=False, default=False),
    Column("arm", String),
    Column("target", JSON(none_as_null=True)),
    Column("politeness", Float),
    Column("positivity", Float),
    sqlite_autoincrement=True,
)
