"""Values in answers, when an expiry date is next due a notice, and the questions that got no answer."""

from alembic import op
from sqlalchemy import Column, DateTime, ForeignKey, Integer, String, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("answers", Column("held", Text))
    op.add_column("drivers", Column("expiry_notice_at", DateTime))
    op.create_index("ix_drivers_expiry_notice_at", "drivers", ["expiry_notice_at"])
    op.create_table(
        "unanswered",
        Column("id", Integer, primary_key=True),
        Column("driver_id", String, ForeignKey("drivers.id"), nullable=False, index=True),
        Column("time", DateTime, nullable=False),
        Column("text", Text, nullable=False),
    )
