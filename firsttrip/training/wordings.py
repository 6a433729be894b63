"""The model-written items that the generator and the scorer learn from."""

import json
from dataclasses import dataclass, replace

from firsttrip import paths
from firsttrip.social.masking import Masked, mask

FOLDER = paths.DATA / "wordings"


@dataclass(frozen=True)
class Item:
    """An approved content in its moment. Written `rewrites` run from plain through considerate to upbeat."""

    content: str
    message: str = ""
    mood: str | None = None
    news: str | None = None
    place: str = "opening"
    rewrites: tuple[str, ...] = ()

    def masked(self) -> "Item":
        """Less the rewrites that have lost or moved a name or a number."""
        content = mask(self.content)
        return replace(self, content=content.text, rewrites=masked_like(content, self.rewrites))


def masked_like(content: Masked, texts: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(content.apply_to, texts)))


def records(pattern: str) -> list[dict]:
    return [json.loads(line) for file in sorted(FOLDER.glob(pattern)) for line in file.read_text().splitlines() if line]


def written(pattern: str) -> list[Item]:
    return [replace(Item(**record), rewrites=tuple(record.get("rewrites", ()))) for record in records(pattern)]


def for_training(pattern: str = "*.jsonl") -> list[Item]:
    """Less any whose content a held-out set holds too."""
    held_out = {item.content for name in ("dev", "test") for item in written(f"{name}.jsonl")}
    return [item for item in written(f"train/{pattern}") if item.content not in held_out]
