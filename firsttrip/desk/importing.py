"""Enrol drivers in bulk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from firsttrip.clock import now
from firsttrip.desk.import_file import ImportFile
from firsttrip.errors import InputError
from firsttrip.files.tables import Row
from firsttrip.store import Connection, IntegrityError, contacts, imports, subscriptions
from firsttrip.store.database import Store
from firsttrip.store.imports import Newcomer

_BATCH = 400  # rows to a transaction, few enough that live turns hardly wait


@dataclass
class Result:
    """`result` is enrolled, already enrolled, opted out or refused, and only the last has a `cause`."""

    row: str
    phone: str
    driver_id: str | None = None
    result: str = "refused"
    cause: str | None = None


class Import:
    """A dry run reads the store, and changes nothing."""

    def __init__(self, store: Store, file: ImportFile, dry_run: bool = False) -> None:
        self._file, self._dry_run, self._unsubscribed = file, dry_run, file.unsubscribed()
        self._open = store.reading if dry_run else store.transaction
        self._enrolled: set[str] = set()
        self._owners: dict[str, str | None] = {}  # the number of each external id
        with self._open() as connection:
            subscriptions.require_key(connection)
            self.id = 0 if dry_run else imports.start(connection, file.name)

    def run(self) -> Iterator[Result]:
        rows = self._file.rows()
        while entries := [self._read(row) for row in islice(rows, _BATCH)]:
            people = [(result, person) for result, person in entries if person]
            try:
                self._take(people)
            except IntegrityError:  # one of them texted us at that very moment
                self._take(people)
            yield from (result for result, _ in entries)

    def _read(self, row: Row) -> tuple[Result, Newcomer | None]:
        try:
            return Result(row.place, row["phone"]), self._file.person(row)
        except InputError as error:
            return Result(row.place, row["phone"], cause=str(error)), None

    def _take(self, people: Sequence[tuple[Result, Newcomer]]) -> None:
        phones, enrolled = {person.phone for _, person in people}, dict[str, Newcomer]()
        with self._open() as connection:
            known, out = imports.driver_ids(connection, phones), subscriptions.opted_out_among(connection, phones)
            never_texted = imports.never_texted(connection, known.values())
            people = self._with_ids_of_their_own(connection, people)
            for result, person in people:
                phone = person.phone
                is_known = phone in known and known[phone] not in never_texted
                if phone in out or phone in self._unsubscribed:
                    result.result = "opted out"
                elif is_known or phone in enrolled or phone in self._enrolled:
                    result.result = "already enrolled"
                else:
                    result.result, enrolled[phone] = "enrolled", person
                new_id = enrolled[phone].driver_id if phone in enrolled and not self._dry_run else None
                result.driver_id = known.get(phone, new_id)
            if not self._dry_run:
                new = [person for phone, person in enrolled.items() if phone not in known]
                self._add(connection, new, [known[phone] for phone in enrolled if phone in known])
                imports.fill_in_external_ids(connection, (p for _, p in people if p.external_id and p.phone in known))
                _opt_out(connection, (phones & self._unsubscribed) - out)
        self._enrolled.update(enrolled)

    def _with_ids_of_their_own(
        self, connection: Connection, people: Sequence[tuple[Result, Newcomer]]
    ) -> list[tuple[Result, Newcomer]]:
        """A row whose external id belongs to another number is refused."""
        self._owners |= imports.phones_by_external_id(connection, filter(None, (p.external_id for _, p in people)))
        for result, person in people:
            if person.external_id and self._owners.setdefault(person.external_id, person.phone) != person.phone:
                result.cause = f"external_id {person.external_id!r} belongs to another number. Correct one of them."
        return [(result, person) for result, person in people if not result.cause]

    def _add(self, connection: Connection, new: list[Newcomer], again: list[str]) -> None:
        its = imports.find(connection, id=self.id)[0]
        if its.status == imports.CANCELLED:
            raise InputError(f"Import {self.id} has been cancelled. To go on after all, import the file again.")
        imports.add(connection, its, new, again)
        imports.add_values(connection, new)


def _opt_out(connection: Connection, phones: set[str]) -> None:
    for phone in phones:
        if contact := contacts.find(connection, phone=phone):
            contacts.opt_out(connection, contact, now())
        else:
            subscriptions.set_opted_out(connection, phone, True, now())
