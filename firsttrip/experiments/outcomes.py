"""What an experiment measures."""

from dataclasses import dataclass

from firsttrip.files.times import DAY


@dataclass(frozen=True)
class Outcome:
    """`window` runs from first exposure, in seconds. Intervals are tightest for lifts of about `scale`."""

    title: str
    window: int
    scale: float
    is_rate: bool = True

    def show(self, value: float) -> str:
        return f"{value:.1%}" if self.is_rate else f"{value:.2f}"

    def show_lift(self, value: float) -> str:
        return f"{100 * value:+.1f}" if self.is_rate else f"{value:+.2f}"

    @property
    def unit(self) -> str:
        return "points" if self.is_rate else "steps"


OUTCOMES = {
    "reply": Outcome("reply within 24 hours", DAY, 0.05),
    "first_trip": Outcome("first trip within 7 days", 7 * DAY, 0.05),
    "steps": Outcome("steps completed within 7 days", 7 * DAY, 0.4, is_rate=False),
    "opt_out": Outcome("opt-out within 7 days", 7 * DAY, 0.02),
}
GUARDRAIL = "opt_out"
