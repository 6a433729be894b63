"""What is found of one arm."""

from dataclasses import dataclass

from firsttrip.experiments.sequential import Lift


@dataclass(frozen=True)
class Result:
    """`drivers` are those whose window has closed. The control has no lift, nor has an arm with too few.

    The windows of those who are `waiting` have all closed by `waiting_until`.
    """

    outcome: str
    arm: str
    drivers: int
    mean: float | None
    lift: Lift | None
    waiting: int = 0
    waiting_until: str | None = None


@dataclass(frozen=True)
class ArmCheck:
    """`tone_differs` is from the control, and None for the control or with too few drivers."""

    arm: str
    exposed: int
    politeness: float | None
    positivity: float | None
    tone_differs: bool | None
    levels: dict[str, float] | None = None
    share: float | None = None
    sample: str = ""
    segments: int = 0
    unreached: int = 0
