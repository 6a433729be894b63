"""Target levels of politeness and positivity."""

from pydantic import BaseModel, Field

TONE = ("politeness", "positivity")


class Levels(BaseModel, extra="forbid", frozen=True):
    politeness: float = Field(default=0.8, ge=0, le=1)
    positivity: float = Field(default=0.25, ge=0, le=1)
