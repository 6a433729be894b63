"""Phone numbers."""

import phonenumbers

from firsttrip.errors import InputError


def normalise_phone(typed: str, region: str) -> str:
    """A number as people type it, in E.164."""
    if "E+" in typed.upper():
        raise InputError(f"{typed!r} has lost digits in a spreadsheet. Format the column as text.")
    try:
        number = phonenumbers.parse(typed.strip().removesuffix(".0"), region)
    except phonenumbers.NumberParseException as error:
        raise InputError(f"{typed[:40]!r} is not a phone number. Give one such as +15125550100.") from error
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        raise InputError(
            f"{typed[:40]!r} is not a whole phone number. "
            "Give it with its area code, and from another country with + and that country's code."
        )
    digits = phonenumbers.national_significant_number(number)
    if len(set(digits)) == 1 or (number.country_code == 1 and digits[0] in "01"):
        raise InputError(
            f"{typed[:40]!r} is no number that a phone can have. Correct its digits, starting with the area code."
        )
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
