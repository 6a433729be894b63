"""What a saved transformer says about itself."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from firsttrip.errors import InputError

Arrays = dict[str, np.ndarray]

FORMAT = 1


@dataclass(frozen=True)
class Shape:
    """How much an encoder reads, and how its output is read."""

    base: str
    max_tokens: int
    labels: tuple[str, ...] = ()  # none: the output is the sentence's embedding
    temperature: float = 1.0

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Shape":
        for name in ("model.json", "model.onnx", "tokenizer.json"):
            if not (folder / name).is_file():
                raise InputError(
                    f"{folder} is not a model folder: it has no {name}. "
                    "Name a folder that `firsttrip train` or `firsttrip adapt` wrote."
                )
        fields = json.loads((folder / "model.json").read_text())
        if fields.get("format") != FORMAT:
            raise InputError(
                f"{folder} holds a model in a format that this version cannot read. "
                "Upgrade firsttrip, or train the model again."
            )
        return cls(fields["base"], fields["max_tokens"], tuple(fields["labels"]), fields["temperature"])
