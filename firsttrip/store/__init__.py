"""The database, which owns everything that a driver must not lose. No other package writes SQL."""

from sqlalchemy.engine import Connection
from sqlalchemy.exc import IntegrityError, InterfaceError, OperationalError

DATABASE_DOWN = (OperationalError, InterfaceError)

__all__ = ["DATABASE_DOWN", "Connection", "IntegrityError"]
