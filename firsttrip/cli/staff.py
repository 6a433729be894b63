"""The commands for staff's accounts and their audit trail."""

import json
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Accounts for the staff desk, and its audit trail.", no_args_is_help=True)


class Role(str, Enum):
    reviewer = "reviewer"
    admin = "admin"


@app.command()
def add(
    name: str, role: Annotated[Role, typer.Option(help="An admin may also approve, export and erase.")] = Role.reviewer
) -> None:
    """Make an account. It asks for the password, or reads it from a pipe."""
    from firsttrip.desk import accounts
    from firsttrip.store.database import Store

    password = _new_password()
    with Store().transaction() as connection:
        accounts.add(connection, name, role.value, password)
    print(f"Added {name.strip().lower()}, as {role.value}.")


@app.command()
def password(name: str) -> None:
    """Set a new password."""
    from firsttrip.desk import accounts

    _change(name, "set a new password", password_hash=accounts.hashed(_new_password()))


@app.command()
def role(name: str, role: Role) -> None:
    """Change an account's role."""
    _change(name, f"set the role {role.value}", role=role.value)


@app.command()
def disable(name: str) -> None:
    """Shut an account out at once."""
    _change(name, "disabled an account", disabled=True)


@app.command()
def enable(name: str) -> None:
    """Let a disabled account in again."""
    _change(name, "enabled an account", disabled=False)


@app.command("list")
def list_accounts() -> None:
    """Print the accounts."""
    from firsttrip.store import staff
    from firsttrip.store.database import Store

    with Store().reading() as connection:
        for account in staff.find(connection):
            print(json.dumps({"name": account.name, "role": account.role, "disabled": account.disabled}))


@app.command("audit")
def export_audit(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .tsv or .jsonl file. Default: CSV to print.")] = None,
    driver: Annotated[str | None, typer.Option(help="Only what concerns the driver with this id.")] = None,
) -> None:
    """Write the audit trail."""
    from firsttrip.files.table_writer import write_file
    from firsttrip.store import audit
    from firsttrip.store.database import Store

    with Store().reading() as connection:
        write_file(file, audit.COLUMNS, audit.rows(connection, driver))


def _new_password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")


def _change(name: str, action: str, **changes: object) -> None:
    from firsttrip.desk import accounts
    from firsttrip.store.database import Store

    with Store().transaction() as connection:
        accounts.change(connection, name, action, **changes)
    print("Done. Any session of that account has ended.")
