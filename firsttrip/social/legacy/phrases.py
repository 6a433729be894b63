"""The social wording that may be added to a content."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ruamel.yaml import YAML

COPY = "_"
ACTS = ("request", "prohibition", "question", "statement")


@dataclass(frozen=True)
class Phrase:
    """A whole sentence to open or close with, or a frame in which `_` stands for one of the content's sentences."""

    text: str
    place: str
    when: tuple[str, ...] = ()

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return wording_tokens(self.text)

    @cached_property
    def lead(self) -> str:
        """What a frame puts before the sentence, or all of an opening or closing."""
        return self.text.partition(COPY)[0]

    def fits(self, conditions: Collection[str]) -> bool:
        return all(any(option in conditions for option in need.split("|")) for need in self.when)


def wording_tokens(wording: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[a-z']+|\S", wording.lower()))


@cache
def phrases() -> tuple[Phrase, ...]:
    groups = YAML(typ="safe").load(Path(__file__).with_name("phrases.yml"))
    return tuple(
        Phrase(text, group["place"], tuple(group.get("when", ()))) for group in groups for text in group["phrases"]
    )
