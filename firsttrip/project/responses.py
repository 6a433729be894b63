"""The approved responses of a Rasa domain, read without Rasa."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml

Variation = dict[str, Any]

DISCLOSURE = "utter_disclosure"  # it goes out as a text of its own

_PLACEHOLDER = re.compile(r"{([^\n{}]+?)}")
_FILLED = ("text", "image", "custom", "buttons", "attachment", "quick_replies")
_SELECTORS = ("channel", "condition", "id")


@dataclass(frozen=True)
class Responses:
    path: Path
    variations: dict[str, list[Variation]]
    intents: tuple[str, ...]
    defaults: Mapping[str, str]

    @classmethod
    def load(cls, path: Path, defaults: Mapping[str, str] | None = None) -> "Responses":
        """From a domain file, or a folder of them. `defaults` fill the placeholders that a request leaves open."""
        variations: dict[str, list[Variation]] = {}
        intents: list[str] = []
        for file in sorted(path.rglob("*.y*ml")) if path.is_dir() else [path]:
            domain = read_yaml(file)
            intents += [
                next(iter(entry)) if isinstance(entry, dict) else entry for entry in domain.get("intents") or []
            ]
            for name, listed in (domain.get("responses") or {}).items():
                for mistake in mistakes_in(name, listed):
                    raise InputError(f"{file}: {mistake}")
                variations[name] = listed
        return cls(path, variations, tuple(intents), defaults or {})

    def choose(self, name: str, channel: str = "", slots: Mapping[str, Any] | None = None) -> list[Variation]:
        """The variations that fit, in Rasa's order of preference: the channel's own first, then conditional ones."""
        for wanted, conditional in ((channel, True), (channel, False), (None, True), (None, False)):
            fitting = [
                variation
                for variation in self.variations.get(name, [])
                if variation.get("channel") == wanted
                and bool(variation.get("condition")) == conditional
                and all(_holds(condition, slots or {}) for condition in variation.get("condition") or [])
            ]
            if fitting:
                return fitting
        return []

    def text(self, name: str, values: Mapping[str, Any]) -> str:
        return fill(self.choose(name)[0], values)["text"]

    def news(self, name: str) -> str | None:
        return (self.choose(name)[0].get("metadata") or {}).get("news")

    def placeholders(self, name: str) -> set[str]:
        texts = [text for variation in self.variations[name] for key in _FILLED for text in _texts(variation.get(key))]
        return {placeholder for text in texts for placeholder in placeholders_in(text)}


def fill(variation: Variation, values: Mapping[str, Any]) -> Variation:
    """A message to send. Values go in as they are, so braces inside them stay text."""

    def filled(part: Any) -> Any:
        if isinstance(part, str):
            return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), part)
        if isinstance(part, dict):
            return {key: filled(inner) for key, inner in part.items()}
        return [filled(inner) for inner in part] if isinstance(part, list) else part

    return {key: filled(part) if key in _FILLED else part for key, part in variation.items() if key not in _SELECTORS}


def placeholders_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def may_reword(variation: Variation) -> bool:
    return (variation.get("metadata") or {}).get("reword", True) is True


def _holds(condition: Mapping[str, Any], slots: Mapping[str, Any]) -> bool:
    actual, wanted = slots.get(condition["name"]), condition["value"]
    if isinstance(actual, str) and isinstance(wanted, str):
        return actual.casefold() == wanted.casefold()
    return bool(actual == wanted)


def _texts(part: Any) -> list[str]:
    if isinstance(part, dict | list):
        return [text for inner in (part.values() if isinstance(part, dict) else part) for text in _texts(inner)]
    return [part] if isinstance(part, str) else []


def mistakes_in(name: str, listed: Any) -> Iterator[str]:
    where = f"responses.{name}"
    if not listed or not isinstance(listed, list) or not all(isinstance(variation, dict) for variation in listed):
        yield f"{where} must be a list of variations, each like `- text: ...`."
        return
    for variation in listed:
        metadata = variation.get("metadata") or {}
        if not isinstance(variation.get("text", ""), str):
            yield f"{where}.text must be text. Put it in quotes."
        if not isinstance(metadata, dict) or not isinstance(metadata.get("reword", True), bool):
            yield f"{where}.metadata.reword must be true or false."
        elif metadata.get("news") not in (None, "good", "neutral", "bad"):
            yield f"{where}.metadata.news must be good, neutral or bad."
