"""Staff's accounts, sessions and audit trail, a verdict to each photo, and what the desk looks drivers up by."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, String, Text, text

from firsttrip.text.plain import searchable

revision = "0007"
down_revision = "0006"

_INDEXED = {
    "drivers": ("person_requested_at", "stuck_at", "handed_over"),
    "photos": ("reviewed",),
    "alerts": ("handled",),
    "contacts": ("assignee",),
}
_ONLY_ERASES = (
    "NEW.id = OLD.id AND NEW.time = OLD.time AND NEW.who = OLD.who AND NEW.action = OLD.action AND NEW.detail = '' "
    "AND (NEW.driver IS NULL OR NEW.driver = coalesce(OLD.driver, ''))"
)
_REFUSAL = "The audit trail cannot be edited."
_STOPS = "'stop', 'stopall', 'unsubscribe', 'cancel', 'end', 'quit', 'revoke', 'optout'"


def upgrade() -> None:
    _create_tables()
    op.add_column("contacts", Column("assignee", String))
    op.add_column("contacts", Column("unread_since", DateTime))
    op.add_column("contacts", Column("search", String, nullable=False, server_default=""))
    op.add_column("photos", Column("verdict", String))
    op.add_column("photos", Column("decided_at", DateTime))
    for table, columns in _INDEXED.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
    op.drop_index("ix_drivers_stage", "drivers")
    op.create_index("ix_drivers_stage", "drivers", ["stage", "stage_since"])
    _fill_in()
    _guard_the_trail()


def _create_tables() -> None:
    op.create_table(
        "staff",
        Column("name", String, primary_key=True),
        Column("role", String, nullable=False),
        Column("password_hash", String, nullable=False),
        Column("disabled", Boolean, nullable=False),
    )
    op.create_table(
        "staff_sessions",
        Column("token_hash", String, primary_key=True),
        Column("name", String, nullable=False),
        Column("ends_at", DateTime, nullable=False),
    )
    op.create_table(
        "audit",
        Column("id", Integer, primary_key=True),
        Column("time", DateTime, nullable=False),
        Column("who", String, nullable=False),
        Column("action", String, nullable=False),
        Column("driver", String, index=True),
        Column("detail", Text, nullable=False),
        sqlite_autoincrement=True,
    )


def _fill_in() -> None:
    connection = op.get_bind()
    named = connection.execute(text("SELECT driver_id, name FROM contacts WHERE name IS NOT NULL"))
    if rows := [{"id": driver_id, "search": searchable(name)} for driver_id, name in named]:
        connection.execute(text("UPDATE contacts SET search = :search WHERE driver_id = :id"), rows)
    first = (
        "FROM verifications v WHERE v.driver_id = photos.driver_id AND v.step = photos.step AND v.time >= photos.time "
        "ORDER BY v.id LIMIT 1"
    )
    verdict = f"SELECT CASE WHEN v.accepted THEN 'approved' ELSE 'rejected' END {first}"
    changes = f"verdict = coalesce(({verdict}), 'dismissed'), decided_at = (SELECT v.time {first})"
    op.execute(f"UPDATE photos SET {changes} WHERE reviewed")
    # On the web too, a keyword is no reply, and STOP is an opt-out.
    typed = "channel = 'web' AND status = 'done' AND lower(trim(text))"
    stopped = f"FROM inbox WHERE driver_id = exposures.driver_id AND time >= exposures.time AND {typed} IN ({_STOPS})"
    op.execute(f"UPDATE exposures SET opted_out_at = (SELECT min(time) {stopped}) WHERE opted_out_at IS NULL")
    op.execute(f"UPDATE inbox SET status = 'ignored' WHERE {typed} IN ({_STOPS}, 'help', 'info')")


def _guard_the_trail() -> None:
    """The database itself refuses every change but erasing a driver's details."""
    if op.get_bind().dialect.name == "sqlite":
        refuse = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        op.execute(f"CREATE TRIGGER audit_delete BEFORE DELETE ON audit {refuse}")
        op.execute(f"CREATE TRIGGER audit_update BEFORE UPDATE ON audit WHEN NOT ({_ONLY_ERASES}) {refuse}")
        return
    body = f"BEGIN RAISE EXCEPTION '{_REFUSAL}'; END"
    op.execute(f"CREATE FUNCTION refuse_audit_edit() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$")
    refuse = "EXECUTE FUNCTION refuse_audit_edit()"
    op.execute(f"CREATE TRIGGER audit_delete BEFORE DELETE OR TRUNCATE ON audit {refuse}")
    op.execute(f"CREATE TRIGGER audit_update BEFORE UPDATE ON audit FOR EACH ROW WHEN (NOT ({_ONLY_ERASES})) {refuse}")
