"""Hide card, bank and social security numbers, which have no place in a conversation."""

import re

MASK = "[number hidden]"

_LINK = re.compile(r"(https?://\S+)")
_DIGITS = re.compile(r"(?<![\w+$])\d(?:(?:[ ./–-]| - |  )?\d){3,40}(?![^\W_])")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", re.IGNORECASE)
_GLUED = re.compile(r"\b(ssn?|acct?|account|routing|card|cc)[:#]?(?=\d)", re.IGNORECASE)
_SOCIAL_SECURITY = re.compile(r"\d{3}([ ./–-])\d\d\1\d{4}")
_DATE_OR_PHONE = re.compile(
    r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:\d\d){1,2}|(?:\d\d?/)?(?:19|20)\d\d"
    r"|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4})\b"
)
_PRIVATE = (
    r"ssn?|social|security|itin|tax id|acct?|account|routing|aba|checking|savings|bank|deposit|debit|credit|visa|amex"
)
_HARMLESS = (
    r"policy|licen[sc]e|dl|plate|vin|confirmation|ref|reference|ticket|order|case|phone|cell|call|text|zip|permit"
)
_NAMED = re.compile(rf"\b(?:({_PRIVATE}|mastercard|(?<!insurance )card|cc)|{_HARMLESS})\b", re.IGNORECASE)
_SECURITY_CODE = re.compile(r"\b((?:cvv2?|cvc|security code)\W{0,3}(?:is )?)\d{3,4}\b", re.IGNORECASE)
_NEAR = 50  # characters


def masked(text: str, earlier: str = "") -> str:
    """`earlier` is the text before it, which may have said what is coming."""

    def outside_links(part: str) -> str:
        part = _IBAN.sub(lambda found: MASK if _is_iban(found[0]) else found[0], _GLUED.sub(r"\1 ", part))
        part = _DIGITS.sub(lambda found: MASK if _is_private(found, earlier[-_NEAR:]) else found[0], part)
        return _SECURITY_CODE.sub(rf"\1{MASK}", part)

    hidden = "".join(part if at % 2 else outside_links(part) for at, part in enumerate(_LINK.split(text)))
    return hidden if MASK in hidden else text


def _is_private(found: re.Match[str], earlier: str) -> bool:
    """By its shape, or by the nearest word that names it."""
    digits, text = re.sub(r"\D", "", found[0]), found.string
    if not _DATE_OR_PHONE.sub("", found[0]).strip(" -–/") or len(digits) < 6:
        return False
    if _SOCIAL_SECURITY.search(found[0]) or _starts_with_card(digits):
        return True
    before = [*_NAMED.finditer(f"{earlier} {text[max(found.start() - _NEAR, 0) : found.start()]}"[-_NEAR:])]
    name = before[-1] if before else _NAMED.search(text[found.end() : found.end() + _NEAR])
    return bool(name[1]) if name else len(digits) == 9 or len(digits) > 11


def _starts_with_card(digits: str) -> bool:
    """An expiry date may follow it."""
    return any(len(digits) >= length and _passes_luhn(digits[:length]) for length in (15, 16)) and digits[0] in "23456"


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits))) % 10 == 0


def _is_iban(text: str) -> bool:
    compact = text.replace(" ", "")
    return compact.isascii() and int("".join(str(int(each, 36)) for each in compact[4:] + compact[:4])) % 97 == 1
