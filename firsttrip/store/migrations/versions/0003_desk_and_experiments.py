"""Staff's corrections, experiments and exposures."""

from alembic import op
from sqlalchemy import JSON, Column, DateTime, ForeignKey, Integer, String, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "corrections",
        Column("driver_id", String, ForeignKey("drivers.id"), primary_key=True),
        Column("message_id", String, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("question", Text, nullable=False),
        Column("answer", Text, nullable=False),
        Column("label", String, nullable=False),
    )
    op.create_table(
        "experiments",
        Column("name", String, primary_key=True),
        Column("outcome", String, nullable=False),
        Column("arms", JSON, nullable=False),
        Column("started_at", DateTime, nullable=False),
    )
    op.create_table(
        "exposures",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("experiment", String, nullable=False, index=True),
        Column("arm", String, nullable=False),
        Column("shares", JSON, nullable=False),
        Column("time", DateTime, nullable=False),
        Column("opted_out_at", DateTime),
    )
