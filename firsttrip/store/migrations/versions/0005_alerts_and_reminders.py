"""What staff must be told of, and when and whether a driver is to be reminded."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, ForeignKey, Integer, String, false

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("drivers", Column("remind_at", DateTime))
    op.add_column("drivers", Column("gave_up", Boolean, nullable=False, server_default=false()))
    op.create_table(
        "alerts",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("problem", String, nullable=False),
        Column("time", DateTime, nullable=False),
        Column("step", String, nullable=False),
        Column("handled", Boolean, nullable=False),
    )
