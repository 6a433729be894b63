"""Read a list of drivers under the headings that other systems export."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from firsttrip.desk import company
from firsttrip.errors import InputError
from firsttrip.files.tables import Row, possible_headings, read_columns
from firsttrip.project.settings import Settings
from firsttrip.remedies import field_problem
from firsttrip.store.imports import Newcomer
from firsttrip.text.phones import normalise_phone

COLUMNS = ("phone", "name", "city", "unsubscribed", "external_id")

_PHONES = (
    *("phone_number", "phonenumber", "phone_no", "phone_#", "phone_1_value", "primary_phone", "driver_phone"),
    *("mobile", "mobile_phone", "mobilephone", "mobile_number", "mobile_phone_number", "mobile_no"),
    *("cell", "cell_phone", "cellphone", "cell_number", "cell_phone_number"),
    *("telephone", "telephone_number", "tel", "contact_number", "sms", "sms_number", "sms_phone_number", "msisdn"),
)
_NAMES, _CITIES = ("name", "full_name", "driver_name", "contact_name"), ("city", "market", "town")
_FIRST_NAMES = ("first_name", "firstname", "given_name")
_LAST_NAMES = ("last_name", "lastname", "family_name", "surname")
_OPTED_OUT = re.compile(
    r"(?!.*(?:mail|reason|source))(?:.*(?:unsub|opt(?:ed)?_?out)|do_?not_?(?:text|sms|contact|message)).*"
)
_OPTED_IN = re.compile(r"(?:is_|accepts_)?(?:subscribed|opt(?:ed)?_?in|(?:sms|text)_(?:opt_?in|consent|marketing))\W*")
_STATUSES = ("status", "sms_status", "subscription_status")
_YES, _NO = ("true", "t", "yes", "y", "1", "x", "✓", "checked"), ("false", "f", "no", "n", "0", "unchecked")
_STATES = {"unsubscribed": True, "opted out": True, "stop": True, "subscribed": False, "opted in": False}


class ImportFile:
    """`headings` gives the file's own name for a column."""

    def __init__(self, path: Path, settings: Settings, headings: Mapping[str, str]) -> None:
        columns = [*COLUMNS, *settings.value_steps]
        if unknown := [name for name in headings if name not in columns]:
            raise InputError(
                f"{unknown[0]} is not one of an import's columns: {', '.join(columns)}. "
                "Put one of those before the = in --column."
            )
        found = sorted(possible_headings(path) | {"unsubscribed"})
        self._means_out = {name: True for name in found if _OPTED_OUT.fullmatch(name)}
        self._means_out |= {name: False for name in found if _OPTED_IN.fullmatch(name)}
        optional = [*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_CITIES, *_STATUSES, *self._means_out, "external_id"]
        optional += [step for step in settings.value_steps if step not in (*optional, "phone")]
        self._table, self._settings = read_columns(path, ["phone"], optional, headings, {"phone": _PHONES}), settings
        self.name, self.count = path.name, len(self._table.lines)
        for name in optional:
            if not any(self._table.by_name[name].values):
                del self._table.by_name[name]

    def rows(self) -> Iterator[Row]:
        rows = map(self._table.row, range(self.count))
        return (row for row in rows if any(cell.strip() for cell in row.cells.values()))

    def unsubscribed(self) -> set[str]:
        """Of the whole file, since a number may stand in it twice."""
        phones = set()
        for row in self.rows():
            with suppress(InputError):  # it is refused in its turn
                phones |= (
                    {normalise_phone(row["phone"], self._settings.sms.region)} if self._is_unsubscribed(row) else set()
                )
        return phones

    def person(self, row: Row) -> Newcomer:
        if self._is_unsubscribed(row):
            return Newcomer(normalise_phone(row["phone"], self._settings.sms.region), None, None)
        name = _first(row, _NAMES) or f"{_first(row, _FIRST_NAMES)} {_first(row, _LAST_NAMES)}".strip()
        values = {step: row[step] for step in self._settings.value_steps if row[step].strip()}
        try:
            enrolment = company.Enrolment(
                phone=row["phone"],
                name=name or None,
                city=_first(row, _CITIES),
                values=values,
                external_id=row["external_id"].strip() or None,
            )
        except ValidationError as error:
            problems = (f"{found['loc'][0]}: {field_problem(found)}." for found in error.errors())
            raise InputError(" ".join(problems)) from error
        return company.newcomer(self._settings, enrolment)

    def _is_unsubscribed(self, row: Row) -> bool:
        """A date counts as a yes, and an empty cell says nothing."""
        verdicts = [_STATES.get(row[name].strip().lower(), False) for name in _STATUSES]
        for name, means_out in self._means_out.items():
            if not (cell := row[name].strip().lower()):
                continue
            is_yes = cell in _YES or bool(re.match(r"\d+[/.-]\d+[/.-]\d+", cell))
            if not is_yes and cell not in (*_NO, *_STATES):
                raise InputError(f"{name} must be true or false, not {row[name][:40]!r}.")
            verdicts.append(_STATES.get(cell, is_yes == means_out))
        return any(verdicts)


def _first(row: Row, names: Sequence[str]) -> str:
    return next((row[name].strip() for name in names if row[name].strip()), "")
