"""Rasa's trackers, and no copy of the question that a text had seen."""

from alembic import op
from sqlalchemy import JSON, Column, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table("trackers", Column("driver_id", String, primary_key=True), Column("events", JSON, nullable=False))
    with op.batch_alter_table("inbox", table_kwargs={"sqlite_autoincrement": True}) as inbox:
        inbox.drop_column("seen_question")
