"""T2G2's templates (Kale and Rastogi 2020), which pair a stiff text with a person's wording of it in SGD."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from firsttrip.training.corpora import sgd
from firsttrip.training.corpora.source import Source

SOURCE = Source("t2g2_templates", "https://github.com/google-research/schema-guided-dialogue")

_MOST_ACTS = 3


@dataclass(frozen=True)
class Templated:
    """`content` is `template` with its values filled in."""

    template: str
    content: str
    utterance: str


def read(corpora: Path) -> Iterator[Templated]:
    templates = {
        Path(name).stem: dict(line.split("\t", 1) for line in text.splitlines() if "\t" in line)
        for name, text in SOURCE.texts(corpora, r"utterance_templates/\w+\.tsv")
    }
    for _, text in sgd.SOURCE.texts(corpora, r"train/dialogues_\d+\.json"):
        for user, agent in (pair for dialogue in json.loads(text) for pair in pairwise(dialogue["turns"])):
            frame = agent["frames"][0]
            if agent["speaker"] != "SYSTEM" or len(frame["actions"]) > _MOST_ACTS:
                continue
            intent = user["frames"][-1]["state"]["active_intent"]
            parts = [_template(templates.get(frame["service"], {}), action, intent) for action in frame["actions"]]
            if parts and all(parts):
                template = content = " ".join(parts)
                for part, action in zip(parts, frame["actions"], strict=True):
                    for value in action["values"][: part.count("@")]:
                        content = content.replace("@", value, 1)
                yield Templated(template.replace("@", "{value}"), content, agent["utterance"])


def _template(templates: dict[str, str], action: dict, intent: str) -> str:
    act, slot, values = action["act"], action["slot"], action["values"]
    marks = "@" * len(values)
    keys = ([act, slot, *values], [act, slot, marks], [act, intent, slot, marks], [act, *values], [act, intent])
    return next(filter(None, (templates.get("!!".join(filter(None, key))) for key in keys)), "").strip()
