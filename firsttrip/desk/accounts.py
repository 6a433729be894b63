"""Who staff are: their accounts, passwords and sessions."""

import hashlib
import hmac
import os
import re
import secrets
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.store import Connection, audit, staff
from firsttrip.store.staff import Account

REVIEWER, ADMIN = "reviewer", "admin"
# Who acted, when it was no account. A name has no space, so none can be one of these.
SHARED, COMMAND_LINE, API = "shared token", "command line", "company API"
SESSION = timedelta(hours=12)

_SHORTEST_PASSWORD = 12
_HASHER = PasswordHasher()


@dataclass(frozen=True)
class Member:
    name: str
    role: str


def shared_token() -> str:
    return os.environ.get("FIRSTTRIP_STAFF_TOKEN", "")


def add(connection: Connection, name: str, role: str, password: str) -> None:
    name = name.strip().lower()
    if not re.fullmatch(r"[\w.@+-]{1,100}", name):
        raise InputError("A name may have letters, digits and . @ + - _, and no spaces.")
    if staff.find(connection, name=name):
        raise InputError(
            f"There is already an account named {name}. "
            f"Choose another name, or give that one a new password with `firsttrip staff password {name}`."
        )
    staff.save(connection, Account(name, role, hashed(password)))
    audit.add(connection, COMMAND_LINE, "added an account", detail=f"{name}, {role}")


def change(connection: Connection, name: str, action: str, **changes: object) -> None:
    if not (found := staff.find(connection, name=name.strip().lower())):
        raise InputError(f"There is no account named {name}. Run `firsttrip staff list` to see the names.")
    staff.save(connection, replace(found[0], **changes))  # type: ignore[arg-type]
    audit.add(connection, COMMAND_LINE, action, detail=found[0].name)


def hashed(password: str) -> str:
    if len(password) < _SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {_SHORTEST_PASSWORD} characters.")
    return _HASHER.hash(password)


def is_password_of(account: Account | None, password: str) -> bool:
    """It takes as long for an unknown name, which so does not show."""
    try:
        _HASHER.verify(account.password_hash if account else _nobodys_hash(), password)
    except VerificationError:
        return False
    return bool(account and not account.disabled)


def is_shared_token(given: str) -> bool:
    return bool(shared_token()) and hmac.compare_digest(given.encode(), shared_token().encode())


def start_session(connection: Connection, name: str) -> str:
    token = secrets.token_urlsafe(32)
    staff.start_session(connection, _hashes(token)[name == SHARED], name, now() + SESSION)
    audit.add(connection, name, "logged in")
    return token


def member_in_session(connection: Connection, token: str) -> Member | None:
    own, shared = (staff.name_in_session(connection, each) for each in _hashes(token))
    if shared and shared_token():
        return Member(SHARED, ADMIN)
    return next((Member(each.name, each.role) for each in staff.find(connection, name=own, disabled=False)), None)


def end_session(connection: Connection, token: str) -> None:
    for each in _hashes(token):
        staff.end_session(connection, each)


def _hashes(token: str) -> list[str]:
    """An account's, and the shared token's, whose sessions so end when it is changed."""
    return [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in (token, f"{token} {shared_token()}")]


@cache
def _nobodys_hash() -> str:
    return _HASHER.hash(secrets.token_hex())
