"""Drivers, their answers, staff's verifications and turns."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Integer, String, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "drivers",
        Column("id", String, primary_key=True),
        Column("created_at", DateTime, nullable=False),
        Column("last_turn_at", DateTime),
        Column("city", String),
        Column("open_question", String),
        Column("unclear_answers", Integer, nullable=False),
        Column("postponed_intent", String),
        Column("revisit_before", DateTime),
        Column("person_requested_at", DateTime),
        Column("handed_over", Boolean, nullable=False),
        Column("stuck_at", DateTime),
        Column("stage", String, index=True),
        Column("stage_since", DateTime),
    )
    op.create_table(
        "answers",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("step", String, nullable=False),
        Column("value", String),
        Column("time", DateTime, nullable=False),
        Column("question", Text, nullable=False),
        Column("text", Text, nullable=False),
    )
    op.create_table(
        "verifications",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("step", String, nullable=False),
        Column("accepted", Boolean, nullable=False),
        Column("time", DateTime, nullable=False),
        Column("reason", Text, nullable=False),
    )
    op.create_table(
        "turns",
        Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
        Column("message_id", String, primary_key=True),
        Column("time", DateTime, nullable=False),
        Column("text", Text, nullable=False),
        Column("outcome", JSON, nullable=False),
    )
