"""One step of a flow."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Extra, Field, validator

ID = r"^[a-z][a-z0-9_]*$"
CITY_KEY = "city"  # in `when`


class Strict(BaseModel):
    class Config:
        extra = Extra.forbid
        frozen = True


class Step(Strict):
    """A `requirement` is a fact about the driver. Only staff can complete an `approval`, which needs all before it.

    `min` and `max` bound a number or a date, and may be `today`. `was` lists the step's earlier ids.
    """

    id: str = Field(regex=ID)
    kind: Literal["requirement", "consent", "document", "task", "approval", "choice", "value"]
    name: str = Field(min_length=1)
    needs: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    per_city: bool = False
    optional: bool = False
    when: dict[str, tuple[str, ...]] = {}
    was: tuple[str, ...] = ()
    options: dict[str, tuple[str, ...]] = {}
    type: Literal["date", "number", "text", "email", "phone"] | None = None
    min: str | None = None
    max: str | None = None
    out_of_bounds: Literal["help", "person"] = "help"
    expiry: bool = False
    remind_days: int = Field(default=14, ge=0, le=365)

    @validator("options", "when", pre=True)
    def _as_lists(cls, given: Any) -> Any:
        """As YAML is written by hand: one word for a list of one, nothing for an empty one, and true for yes."""
        if isinstance(given, list) and all(isinstance(each, str | int) for each in given):
            given = dict.fromkeys(given)
        if not isinstance(given, dict):
            return given
        return {_word(key): [*map(_word, _listed(words))] for key, words in given.items()}

    @validator("was", pre=True)
    def _as_list(cls, given: Any) -> Any:
        return _listed(given)

    @validator("min", "max", pre=True)
    def _as_text(cls, given: Any) -> Any:
        return given.isoformat() if isinstance(given, date) else given

    @property
    def holds_value(self) -> bool:
        return self.kind in ("choice", "value")

    def __eq__(self, other: object) -> bool:
        """Ids are unique, and pydantic's own comparison took a third of the action's time."""
        return isinstance(other, Step) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)


def _listed(given: Any) -> Any:
    return [] if given is None else given if isinstance(given, list | tuple) else [given]


def _word(given: Any) -> Any:
    return ("yes" if given else "no") if isinstance(given, bool) else given
