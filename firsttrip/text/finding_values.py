"""Find the numbers, email addresses and phone numbers in a text."""

import re
from dataclasses import dataclass

import phonenumbers

from firsttrip.text import dates

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}", re.IGNORECASE)

_SPELT_OUT = re.compile(
    r"(?<![\w.+-])([\w.+-]+) ?(?: at |@) ?([\w-]+)(?: dot |\. ?| )(com|org|net|edu|gov|io|us)\b", re.IGNORECASE
)
_SIGNS = {"dot": ".", "underscore": "_", "dash": "-"}
_SPOKEN_SIGN = re.compile(rf"(?<=\w) ({'|'.join(_SIGNS)}) (?=\w)", re.IGNORECASE)
_AREA_CODE = re.compile(r"(?<=area code )(\d{3})\D{1,8}(?=\d{3}\D?\d{4})", re.IGNORECASE)
_NUMBER = re.compile(
    r"(?<![\w/])(?<!\d[.,])(\d{1,3}(?:,\d{3})+|\d{1,12}(?:\.\d+)?)(?!/?\d|st\b|nd\b|rd\b|th\b)"
    r"( ?k\b| thousand| grand| hundred| dozen| decades?)?(?:(?:(?<=hundred)|(?<=thousand)) (?:and )?(\d{1,3})\b)?"
    r"( (?:\w+ )?and a half)?"
)
_TIMES = {"k": 1000, "thousand": 1000, "grand": 1000, "hundred": 100, "dozen": 12, "decade": 10, "decades": 10}
_ONE_OF = re.compile(r"\ba (?=hundred|thousand|dozen|grand|decade|year\b)|^(?=year and a half)")
_NONE = re.compile(r"\b(?:none|zip|nada|never|not (?:a single )?1)\b")
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SPOKEN_DIGITS = re.compile(rf"(?:\b(?:oh|{'|'.join(_DIGITS)})\b[ ,-]*){{7,}}", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    words: str
    value: str


def as_text(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def numbers(text: str, region: str) -> list[Found]:
    """Not those in an address or a phone number."""
    for other in (*emails(text, region), *phones(text, region)):
        text = text.replace(other.words, " ")
    text = re.sub(r"\bninety\b", "90", dates.as_digits(text))
    text = re.sub(r"\b90[ -]([1-9])\b", r"9\1", _ONE_OF.sub("1 ", text))
    found = []
    for match in _NUMBER.finditer(text):
        times = _TIMES.get((match[2] or "").strip(), 1)
        number = float(match[1].replace(",", "")) * times + int(match[3] or 0) + (0.5 if match[4] else 0)
        found.append(Found(match[0], as_text(number)))
    return found + [Found(word, "0") for word in _NONE.findall(text)[:1]]


def emails(text: str, region: str) -> list[Found]:
    if not EMAIL.search(text):
        text = _SPELT_OUT.sub(r"\1@\2.\3", _SPOKEN_SIGN.sub(lambda word: _SIGNS[word[1].lower()], text))
    return [Found(address, address.lower()) for address in EMAIL.findall(text)]


def phones(text: str, region: str) -> list[Found]:
    text = _SPOKEN_DIGITS.sub(_as_digits, _AREA_CODE.sub(r"\1 ", text))
    matches = phonenumbers.PhoneNumberMatcher(text, region, phonenumbers.Leniency.POSSIBLE)
    whole = (m for m in matches if phonenumbers.is_possible_number_with_reason(m.number) == 0)  # not only locally
    return [
        Found(m.raw_string, phonenumbers.format_number(m.number, phonenumbers.PhoneNumberFormat.E164)) for m in whole
    ]


def _as_digits(spoken: re.Match[str]) -> str:
    words = re.findall(r"[a-z]+", spoken[0].lower())
    return "".join(str(_DIGITS.index(word)) if word != "oh" else "0" for word in words) + " "


FINDERS = {"number": numbers, "email": emails, "phone": phones}
