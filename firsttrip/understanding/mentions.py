"""Find the names of cities and steps in a text, misspelt ones too."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import DamerauLevenshtein

from firsttrip.project.settings import Settings
from firsttrip.project.steps import Step
from firsttrip.text.plain import plain


def cities_in(text: str, settings: Settings) -> list[str]:
    return [
        key
        for key, city in settings.cities.items()
        if settings.has_cities and first_place(text, [city.name, *city.aliases]) is not None
    ]


def place_of(text: str, step: Step) -> int | None:
    """The number of the first word that names the step."""
    return first_place(text, _names(step))


def is_in(text: str, names: Sequence[str]) -> bool:
    """In the plural too."""
    return (
        first_place(text, [form for name in names for form in (name, f"{name}s", name.removesuffix("s"))]) is not None
    )


def is_name_of(text: str, step: Step) -> bool:
    words = plain(text).split()
    return bool(words) and any(_is_like(words, plain(name).split()) for name in _names(step) if plain(name))


def _names(step: Step) -> list[str]:
    return [step.name, *step.name.split()[-1:], *step.mentions]


def first_place(text: str, names: Iterable[str]) -> int | None:
    words = plain(text).split()
    wanted = [plain(name).split() for name in names if plain(name)]
    places = (at for at in range(len(words)) for name in wanted if _is_like(words[at : at + len(name)], name))
    return next(places, None)


def _is_like(words: list[str], name: list[str]) -> bool:
    """One slip in five letters or more, and two in eight. A short name keeps its first: Justin is not Austin."""
    typed, meant = " ".join(words), " ".join(name)
    slips = 2 if len(meant) >= 8 else 1 if len(meant) >= 5 else 0
    starts_alike = typed[0] == meant[0] or len(meant) >= 7
    return starts_alike and DamerauLevenshtein.distance(typed, meant, score_cutoff=slips) <= slips
