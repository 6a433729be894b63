"""Find a driver by whatever staff know of them."""

import re
from dataclasses import dataclass
from typing import Any

from sqlalchemy import false, func, select
from sqlalchemy.engine import Connection

from firsttrip.store.rows import fetch_all
from firsttrip.store.schema import contacts, drivers
from firsttrip.text.plain import searchable

_VISITOR = re.compile(r"\b(?:web )?visitor\b")
_SHORTEST_ID = 6  # as the desk shows a web visitor's
_MOST_WORDS = 8


@dataclass(frozen=True)
class Match:
    driver_id: str
    name: str | None
    phone: str | None
    stage: str | None


def search(connection: Connection, typed: str, first: int, most: int) -> tuple[int, list[Match]]:
    """How many fit, and some of them. Each word must be in the name, the number or the id, in any order."""
    # The parts of a phone number are one word.
    plain = re.sub(
        r"(?<![a-z\d])\d[\d ./:]*\d(?![a-z\d])", lambda found: re.sub(r"\D", "", found[0]), searchable(typed[:100])
    )
    is_visitor, words = bool(_VISITOR.search(plain)), _VISITOR.sub("", plain).split()[:_MOST_WORDS]
    fits = [*(_fits(word, is_visitor) for word in words), *([contacts.c.phone.is_(None)] if is_visitor else [])]
    if not fits:
        return 0, []
    some = (
        select(contacts)
        .where(*fits)
        .order_by(contacts.c.search, contacts.c.driver_id)
        .offset(first)
        .limit(most)
        .subquery()
    )
    total = connection.scalar(select(func.count()).select_from(contacts).where(*fits))
    stage = select(drivers.c.stage).filter_by(id=some.c.driver_id).scalar_subquery().label("stage")
    return total, fetch_all(connection, Match, select(some, stage).order_by(some.c.search, some.c.driver_id))


def _fits(word: str, is_visitor: bool) -> Any:
    by_id = contacts.c.driver_id.startswith(word) if is_visitor or len(word) >= _SHORTEST_ID else false()
    by_number = contacts.c.phone.contains(word.removeprefix("00") or word) if word.isdigit() else false()
    return contacts.c.search.contains(word) | by_number | by_id
