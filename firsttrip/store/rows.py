"""Rows as dataclasses."""

from dataclasses import fields
from typing import Any, TypeVar

from sqlalchemy.engine import Connection

Kind = TypeVar("Kind")


def fetch_all(connection: Connection, kind: type[Kind], query: Any) -> list[Kind]:
    """The columns that `kind` has no field for are left out."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return [kind(*(row[name] for name in names)) for row in connection.execute(query).mappings()]


def fetch_one(connection: Connection, kind: type[Kind], query: Any) -> Kind | None:
    return next(iter(fetch_all(connection, kind, query.limit(1))), None)
