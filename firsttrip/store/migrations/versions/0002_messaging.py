"""Photos, contacts, opt-outs, the inbox and the outbox."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Float, ForeignKey, Integer, String, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "photos",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("url", Text, nullable=False),
        Column("time", DateTime, nullable=False),
        Column("step", String),
        Column("reviewed", Boolean, nullable=False),
    )
    op.create_table(
        "contacts",
        Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
        Column("phone", String, unique=True),
        Column("name", String),
        Column("nudge_at", DateTime, index=True),
        Column("nudges", Integer, nullable=False),
    )
    op.create_table(
        "subscriptions",
        Column("phone_hash", String, primary_key=True),
        Column("opted_out", Boolean, nullable=False),
        Column("changed_at", DateTime, nullable=False),
    )
    op.create_table("seen_messages", Column("sid", String, primary_key=True))
    op.create_table("cursors", Column("name", String, primary_key=True), Column("time", DateTime, nullable=False))
    op.create_table(
        "inbox",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("key", String, nullable=False, unique=True),
        Column("time", DateTime, nullable=False),
        Column("text", Text),
        Column("media", JSON, nullable=False),
        Column("event", JSON),
        Column("status", String, nullable=False, index=True),
        Column("seen_question", String),
        Column("last_shown", Integer),
        Column("channel", String),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "outbox",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("inbox_id", Integer, ForeignKey("inbox.id"), nullable=False, unique=True),
        Column("kind", String, nullable=False),
        Column("text", Text, nullable=False),
        Column("question", String),
        Column("awaits_driver", Boolean, nullable=False),
        Column("wording", JSON, nullable=False),
        Column("status", String, nullable=False, index=True),
        Column("due_at", DateTime, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("body", Text),
        Column("started_at", DateTime),
        Column("sent_at", DateTime),
        Column("sid", String, unique=True),
        Column("error", String),
        Column("channel", String, nullable=False),
        Column("handled", Boolean, nullable=False),
        Column("arm", String),
        Column("target", JSON),
        Column("politeness", Float),
        Column("positivity", Float),
        sqlite_autoincrement=True,
    )
