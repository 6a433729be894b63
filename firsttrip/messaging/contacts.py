"""Phone numbers, the drivers that they belong to, and who has opted out."""

import hashlib
import uuid
from datetime import datetime, timedelta

import phonenumbers
from sqlalchemy import select
from sqlalchemy.engine import Connection, Row

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.messaging.schema import contacts, outbox, subscriptions
from firsttrip.onboarding.schema import drivers, exposures

_CLOCK_SLACK = timedelta(seconds=1)  # Twilio's list gives times in whole seconds


def normalise(typed: str, region: str) -> str:
    """A number as people type it, in E.164."""
    if "E+" in typed.upper():
        raise InputError(f"{typed!r} has lost digits in a spreadsheet. Format the column as text.")
    try:
        number = phonenumbers.parse(typed.strip().removesuffix(".0"), region)
    except phonenumbers.NumberParseException as error:
        raise InputError(f"{typed[:40]!r} is not a phone number.") from error
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        raise InputError(f"{typed[:40]!r} is not a whole phone number.")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def phone_hash(phone: str) -> str:
    return hashlib.sha256(phone.encode()).hexdigest()


def find(connection: Connection, *, phone: str = "", driver_id: str = "") -> Row | None:
    """The contact, locked until the transaction ends, so that an opt-out and a send cannot cross."""
    wanted = contacts.c.phone == phone if phone else contacts.c.driver_id == driver_id
    return connection.execute(select(contacts).where(wanted).with_for_update()).first()


def create(
    connection: Connection, phone: str | None, name: str | None = None, city: str | None = None, driver_id: str = ""
) -> str:
    driver_id = driver_id or uuid.uuid4().hex
    connection.execute(drivers.insert(), {"id": driver_id, "created_at": now(), "city": city})
    connection.execute(contacts.insert(), {"driver_id": driver_id, "phone": phone, "name": name})
    return driver_id


def is_opted_out(connection: Connection, phone: str | None) -> bool:
    return phone is not None and bool(
        connection.scalar(select(subscriptions.c.opted_out).filter_by(phone_hash=phone_hash(phone)))
    )


def set_opted_out(connection: Connection, phone: str, opted_out: bool, time: datetime) -> bool:
    """Whether that changed anything. A request that is older than the last one does not."""
    mine = subscriptions.c.phone_hash == phone_hash(phone)
    last = connection.execute(select(subscriptions).where(mine)).first()
    if last and time + _CLOCK_SLACK * opted_out < last.changed_at:
        return False
    connection.execute(subscriptions.delete().where(mine))
    row = {"phone_hash": phone_hash(phone), "opted_out": opted_out, "changed_at": time}
    connection.execute(subscriptions.insert(), row)
    return opted_out != bool(last and last.opted_out)


def opt_out(connection: Connection, contact: Row, time: datetime, keep_confirmation: bool = False) -> bool:
    """Stop all that is queued or planned for a contact, and say whether they were subscribed until now."""
    changed = set_opted_out(connection, contact.phone, True, time)
    if is_opted_out(connection, contact.phone):
        queued = outbox.update().filter_by(driver_id=contact.driver_id, status="queued").values(status="cancelled")
        connection.execute(queued.where(outbox.c.kind != "confirmation") if keep_confirmation else queued)
        connection.execute(contacts.update().filter_by(driver_id=contact.driver_id).values(nudge_at=None))
        unmarked = exposures.update().filter_by(driver_id=contact.driver_id, opted_out_at=None)
        connection.execute(unmarked.values(opted_out_at=time))
    return changed
