"""What kind of sender or recipient an address is."""

import re

import phonenumbers

from firsttrip.project.settings import Sms


def is_phone_number(address: str) -> bool:
    return bool(re.fullmatch(r"\+[1-9][0-9]{6,14}", address))


def is_short_code(address: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{3,8}", address))


def is_toll_free(address: str) -> bool:
    return bool(re.fullmatch(r"\+18(?:00|33|44|55|66|77|88)[0-9]{7}", address))


def may_be_texted(address: str, settings: Sms) -> bool:
    """A phone number in one of our countries, and no short code, name or other channel's address."""
    return is_phone_number(address) and (settings.countries is None or country(address) in settings.countries)


def country(phone: str) -> str | None:
    """Where several share a calling code and the number is none's for sure, the largest."""
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return None
    return phonenumbers.region_code_for_number(number) or phonenumbers.region_code_for_country_code(
        number.country_code or 0
    )
