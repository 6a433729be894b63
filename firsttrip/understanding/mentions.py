"""The steps and cities that a text names."""

import re
from collections.abc import Iterable, Sequence

from firsttrip.project.settings import Settings, Step
from firsttrip.text.plain import plain

_RULES_OUT = (
    r"(?:\b(?:not|dont|wont|cant|never)\b.*|\b(?:but|except|from|left|leaving|than|instead of|said|this is|name is)"
    r"(?: in)?|^im) "
)


def steps_in(text: str, steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if re.search(_any_of([step.name, *step.mentions]), plain(text))]


def cities_in(text: str, settings: Settings) -> list[str]:
    """The cities named, less those in "not Austin", "this is Austin" or "moving from Austin to Dallas"."""
    parts, found = [plain(part) for part in re.split(r"[,.;!?]", text)], []
    for key, city in settings.cities.items():
        name = _any_of([city.name, *city.aliases])
        merely_from = re.fullmatch(rf"(?:im |i am )?from {name}(?: \w+)?", plain(text))
        if merely_from or any(re.search(name, part) and not re.search(_RULES_OUT + name, part) for part in parts):
            found.append(key)
    return found


def other_city_in(text: str, settings: Settings, own: str) -> bool:
    """Whether the text names another city than the driver's, or rules theirs out."""
    named = [
        key for key, city in settings.cities.items() if re.search(_any_of([city.name, *city.aliases]), plain(text))
    ]
    return bool(named) and (named != [own] or own not in cities_in(text, settings))


def denies(text: str, step: Step) -> bool:
    """As in "that's not my license"."""
    return bool(re.search(rf"\b(?:not|isnt|aint)(?: \w+){{0,2}} {_any_of([step.name, *step.mentions])}", plain(text)))


def _any_of(names: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(re.escape(plain(name)) for name in names if plain(name))})s?\b"
