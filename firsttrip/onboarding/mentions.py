"""The steps and cities that a text names."""

import re
from collections.abc import Iterable, Sequence

from firsttrip.onboarding.settings import Settings, Step
from firsttrip.yesno.plain import plain

_RULES_OUT = r"\b(?:not|no|from|left|leaving|than|instead of|said|except)(?: in)? "


def steps_in(text: str, steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if re.search(_any_of([step.name, *step.mentions]), plain(text))]


def cities_in(text: str, settings: Settings) -> list[str]:
    """The cities named, less those in "not Austin" or "moving from Austin to Dallas"."""
    words, found = plain(text), []
    for key, city in settings.cities.items():
        name = _any_of([city.name, *city.aliases])
        merely_from = re.fullmatch(rf"(?:im |i am )?from {name}(?: \w+)?", words)
        if re.search(name, words) and (merely_from or not re.search(_RULES_OUT + name, words)):
            found.append(key)
    return found


def _any_of(names: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(re.escape(plain(name)) for name in names if plain(name))})s?\b"
