"""What a content owner has decided about the generator's wordings, in wordings.yml."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, StrictBool, StrictStr, ValidationError, validator

from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.responses import Responses, fill, may_reword, placeholders_in
from firsttrip.remedies import field_problem
from firsttrip.social.masking import values_in

FILE, PREVIEWED = "wordings.yml", "previewed.json"


class SignOff(BaseModel, extra="forbid"):
    only_previewed: StrictBool = False
    struck: list[StrictStr] = []
    pinned: dict[str, list[StrictStr]] = {}

    @validator("struck", pre=True)
    def _as_list(cls, texts: object) -> object:
        return [texts] if isinstance(texts, str) else texts or []

    @validator("pinned", pre=True)
    def _as_lists(cls, pins: object) -> object:
        return {name: cls._as_list(texts) for name, texts in pins.items()} if isinstance(pins, dict) else pins or {}

    @classmethod
    def load(cls, folder: Path) -> "SignOff":
        try:
            return cls.parse_obj(read_yaml(folder / FILE, may_be_empty=True) if (folder / FILE).is_file() else {})
        except ValidationError as error:
            found = error.errors()[0]
            raise InputError(f"{folder / FILE}: {'.'.join(map(str, found['loc']))}: {field_problem(found)}") from error

    def pins(self, response: str, content: str, template: str | None) -> list[str]:
        """The response's pinned wordings, filled as the content was."""
        values = values_in(content, template)
        fitting = [text for text in self.pinned.get(response, []) if set(placeholders_in(text)) == values.keys()]
        return [fill({"text": text}, values)["text"] for text in fitting]

    def problems(self, responses: Responses) -> Iterator[str]:
        for name, texts in self.pinned.items():
            variations = [each for each in responses.variations.get(name, []) if may_reword(each)]
            allowed = [set(placeholders_in(each.get("text", ""))) for each in variations]
            if not variations:
                yield f"pinned.{name} is no response that may be reworded. Correct its name, or remove the pin"
            elif any(not text.strip() or set(placeholders_in(text)) not in allowed for text in texts):
                names = ", ".join(f"{{{each}}}" for each in sorted(allowed[0])) or "none"
                yield f"pinned.{name} must have text with the response's own placeholders: {names}"
