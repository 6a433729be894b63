"""Priorities in both queues, several texts to a turn, imports, pauses in sending, and strangers' texts."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, String, Text, false

revision = "0006"
down_revision = "0005"

_LONG_AGO = "'2000-01-01 00:00:00.000000'"
_AS_POSTGRESQL_NAMES_THEM = {"uq": "%(table_name)s_%(column_0_name)s_key"}


def upgrade() -> None:
    op.create_table(
        "imports",
        Column("id", Integer, primary_key=True),
        Column("file", String, nullable=False),
        Column("time", DateTime, nullable=False),
        Column("status", String, nullable=False),
    )
    op.create_table(
        "pauses",
        Column("name", String, primary_key=True),
        Column("error", String, nullable=False),
        Column("since", DateTime, nullable=False),
        Column("tries", Integer, nullable=False),
        Column("try_at", DateTime, nullable=False),
        Column("by_report", Boolean, nullable=False),
        Column("ends_at", DateTime),
    )
    op.execute(f"INSERT INTO pauses VALUES ('account', '', {_LONG_AGO}, 0, {_LONG_AGO}, FALSE, {_LONG_AGO})")
    op.create_table(
        "strangers",
        Column("id", Integer, primary_key=True),
        Column("sender", String, nullable=False, index=True),
        Column("time", DateTime, nullable=False),
        Column("text", Text, nullable=False),
    )
    op.add_column("inbox", Column("priority", Integer, nullable=False, server_default="0"))
    op.add_column("inbox", Column("due_at", DateTime))
    op.add_column("inbox", Column("import_id", Integer))
    op.add_column("inbox", Column("part_of", Integer))
    op.create_index("ix_inbox_import", "inbox", ["import_id", "status"])
    op.execute("UPDATE inbox SET due_at = time WHERE status = 'pending'")
    op.execute("UPDATE inbox SET priority = 1 WHERE status = 'pending' AND text IS NULL")
    bulk = "key LIKE 'nudge%' OR (key LIKE 'enrolled%' AND CAST(event AS TEXT) LIKE '%false%')"
    op.execute(f"UPDATE inbox SET priority = 2 WHERE status = 'pending' AND ({bulk})")
    imported = "status = 'pending' AND priority = 2 AND key LIKE 'enrolled%'"
    columns = "'(before the upgrade)', min(time), 'running'"
    op.execute(f"INSERT INTO imports (file, time, status) SELECT {columns} FROM inbox WHERE {imported} GROUP BY status")
    op.execute(f"UPDATE inbox SET import_id = (SELECT max(id) FROM imports) WHERE {imported}")
    with op.batch_alter_table(
        "outbox", naming_convention=_AS_POSTGRESQL_NAMES_THEM, table_kwargs={"sqlite_autoincrement": True}
    ) as outbox:
        outbox.drop_constraint("outbox_inbox_id_key", type_="unique")
        outbox.add_column(Column("priority", Integer, nullable=False, server_default="0"))
        outbox.add_column(Column("discloses", Boolean, nullable=False, server_default=false()))
    op.create_index("ix_outbox_inbox_id", "outbox", ["inbox_id"])
    op.execute("UPDATE outbox SET priority = 2 WHERE status = 'queued' AND kind IN ('notice', 'nudge')")
    op.execute("UPDATE outbox SET discloses = TRUE WHERE CAST(wording AS TEXT) LIKE '%\"utter_disclosure\"%'")
    for queue in ("inbox", "outbox"):
        op.drop_index(f"ix_{queue}_status", queue)
        op.drop_index(f"ix_{queue}_driver_id", queue)
        op.create_index(f"ix_{queue}_next", queue, ["status", "priority", "due_at", "id"])
        op.create_index(f"ix_{queue}_driver", queue, ["driver_id", "status"])
