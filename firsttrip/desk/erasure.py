"""Erase a person from every table and file."""

from firsttrip.errors import InputError
from firsttrip.sms.spool import Spool
from firsttrip.store import contacts, whole_records
from firsttrip.store.database import Store
from firsttrip.text.phones import normalise_phone
from firsttrip.web import uploads


def forget(store: Store, who: str, region: str) -> None:
    """`who` is an id or a phone number."""
    wanted = {"driver_id": who} if store.driver(who) else {"phone": normalise_phone(who, region)}
    with store.transaction() as connection:
        contact = contacts.find(connection, **wanted)
        if not contact and "phone" in wanted:
            raise InputError(f"No driver has the id or number {who!r}.")
        driver_id, phone = (contact.driver_id, contact.phone) if contact else (who, None)
        if phone:
            Spool().forget(phone)
        whole_records.erase(connection, driver_id, phone)
    uploads.forget(driver_id)
