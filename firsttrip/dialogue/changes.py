"""What an update did, for the response to tell."""

from dataclasses import dataclass, field
from datetime import date

from firsttrip.project.steps import Step
from firsttrip.understanding.facts import StepAnswer


@dataclass
class Changes:
    """`asked` is the question that the driver had before them, and `early` says that a later one was already open.

    `noted` holds each step's yes or no. `doubted` steps are asked about again, and `reopened` ones have lost their
    answer. `disputed` ones contradict what staff decided. `photos` is how photos fared, where they were not filed.
    `computed` holds the answers that were worked out from an age. `valued` holds the values that were recorded, and
    `unsure_values` the readings of those in doubt.
    """

    asked: str | None
    was_open: str | None
    early: bool
    city_before: str
    noted: dict[Step, str] = field(default_factory=dict)
    doubted: list[Step] = field(default_factory=list)
    reopened: bool = False
    disputed: list[Step] = field(default_factory=list)
    skipped: list[Step] = field(default_factory=list)
    filed: list[Step] = field(default_factory=list)
    photos: str | None = None
    photo_awaited: Step | None = None
    city_noted: bool = False
    city_unserved: bool = False
    reminder: date | None = None
    opts_out: bool = False
    computed: dict[str, StepAnswer] = field(default_factory=dict)
    valued: dict[Step, str] = field(default_factory=dict)
    unsure_values: dict[Step, list[str]] = field(default_factory=dict)
    out_of_bounds: dict[Step, str] = field(default_factory=dict)
    expired: list[Step] = field(default_factory=list)

    @property
    def settled(self) -> bool:
        """Whether the conversation has moved on."""
        return any((self.noted, self.valued, self.reopened, self.skipped, self.filed, self.photos, self.city_noted))
