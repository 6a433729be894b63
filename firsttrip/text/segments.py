"""How many SMS segments a text is billed as."""

import math
import string

LONGEST_MESSAGE = 1600  # characters, as in one SMS

_ONE_SEPTET = frozenset(
    string.ascii_letters + string.digits + "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./:;<=>?¡ÄÖÑÜ§¿äöñüà"
)
_TWO_SEPTETS = frozenset("^{}\\[~]|€\f")


def is_gsm7(text: str) -> bool:
    return all(character in _ONE_SEPTET or character in _TWO_SEPTETS for character in text)


def count_segments(text: str) -> int:
    if is_gsm7(text):
        length, alone, split = len(text) + sum(character in _TWO_SEPTETS for character in text), 160, 153
    else:
        length, alone, split = sum(2 if ord(character) > 0xFFFF else 1 for character in text), 70, 67
    return 1 if length <= alone else math.ceil(length / split)
