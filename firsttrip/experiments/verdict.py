"""An experiment's results in words, with none of its arms left out."""

from dataclasses import dataclass
from typing import Literal

from firsttrip.experiments.outcomes import OUTCOMES
from firsttrip.experiments.results import ArmCheck, Result
from firsttrip.experiments.sequential import FEWEST_DRIVERS, Lift
from firsttrip.project.settings import join_words


@dataclass(frozen=True)
class Verdict:
    kind: Literal["result", "undecided", "warning"]
    text: str
    winner: str | None = None


SKEWED = Verdict("warning", "Do not trust this experiment: drivers are not split between the arms as planned.")


class Judge:
    """Each list holds the control first."""

    def __init__(
        self, primary: list[Result], guardrail: list[Result], arms: list[ArmCheck], has_ended: bool = False
    ) -> None:
        self._primary, self._control, self._outcome = primary, primary[0].arm, OUTCOMES[primary[0].outcome]
        self._lifts = {result.arm: result.lift for result in primary[1:] if result.lift}
        self._unchecked = [result.arm for result in guardrail[1:] if not result.lift]
        self._harmful = [result.arm for result in guardrail if result.lift and result.lift.low > 0]
        self._alike = [check.arm for check in arms if check.tone_differs is False]
        # An arm that was closed with too few drivers will never have more, so nothing waits for it.
        self._abandoned = [check.arm for check in arms[1:] if check.share == 0 and check.exposed < FEWEST_DRIVERS]
        closed = {check.arm for check in arms if check.share == 0} - {each.arm for each in primary if each.waiting}
        undecided = [arm for arm, lift in self._lifts.items() if arm in closed and lift.low <= 0 <= lift.high]
        if len(undecided) < len(self._lifts):
            self._abandoned += undecided
            self._lifts = {arm: lift for arm, lift in self._lifts.items() if arm not in undecided}
        self._is_whole = bool(self._lifts) and len(self._lifts) + len(self._abandoned) == len(primary) - 1
        self._is_over = has_ended and not any(result.waiting for result in primary)

    def verdict(self) -> Verdict:
        lead, covered = self._lead()
        rest = [self._of_arm(result) for result in self._primary[1:] if result.arm not in covered]
        return Verdict("warning" if self._harmful else lead.kind, " ".join([lead.text, *rest]), lead.winner)

    def _lead(self) -> tuple[Verdict, list[str]]:
        """With the arms that it says enough about."""
        control, title, lifts = self._control, self._outcome.title, self._lifts
        if better := [arm for arm, lift in lifts.items() if lift.low > 0]:
            best = max(better, key=lambda arm: (arm not in (*self._harmful, *self._alike), lifts[arm].low))
            text = self._of_winner(best)
            is_doubtful = best in (*self._harmful, *self._alike)
            return Verdict("warning", text) if is_doubtful else Verdict("result", text, best), [best]
        if self._harmful:
            text = f"Stop {join_words(self._harmful)}: more drivers opt out there than in {control}."
            return Verdict("warning", text), self._harmful
        if self._is_whole and all(lift.high < 0 for lift in lifts.values()):
            return Verdict("result", f"Keep {control}: it beats {join_words([*lifts])} on {title}.", control), [*lifts]
        if self._is_whole and set(lifts) <= set(self._alike):
            text = "This experiment cannot show an effect of tone, because the arms did not differ in it."
            return Verdict("warning", text), [*lifts]
        if self._is_whole and all(lift.high < self._outcome.scale / 5 for lift in lifts.values()):
            text = f"No arm beats {control} on {title} by as much as {self._amount(self._outcome.scale / 5)}."
            return Verdict("result", text), [arm for arm, lift in lifts.items() if lift.high >= 0]
        return self._too_early()

    def _too_early(self) -> tuple[Verdict, list[str]]:
        if self._is_over:
            text = f"It ended with too few drivers to tell whether any arm beats {self._control}."
            return Verdict("undecided", text), [r.arm for r in self._primary if not r.lift or r.lift.high >= 0]
        if not self._lifts:
            text = f"It is too early: each arm needs {FEWEST_DRIVERS} drivers whose window has closed."
            if waiting := sum(result.waiting for result in self._primary):
                until = max(result.waiting_until or "" for result in self._primary)
                text += f" {waiting:,} are waiting for theirs, the last until {until}."
            return Verdict("undecided", text), [r.arm for r in self._primary if r.arm not in self._abandoned]
        known = [f"{arm} does worse" for arm, lift in self._lifts.items() if lift.high < 0]
        if self._is_whole and (most := max(lift.high for lift in self._lifts.values())) < self._outcome.scale:
            known.append(f"none does by more than {self._amount(most)}")
        though = f", though {' and '.join(known)}" if known else ""
        text = f"It is too early to tell whether any arm beats {self._control} on {self._outcome.title}{though}."
        return Verdict("undecided", text), [*self._lifts]

    def _of_winner(self, arm: str) -> str:
        gain = f"Arm {arm} beats {self._control} on {self._outcome.title} by {self._interval(self._lifts[arm])}"
        if arm in self._harmful:
            return f"{gain}, but it also raises opt-outs, so do not adopt it on this alone."
        if arm in self._alike:
            return f"{gain}, but their measured tone did not differ, so tone may not be the cause."
        return f"{gain}, though it is too soon to check its opt-outs." if arm in self._unchecked else f"{gain}."

    def _of_arm(self, result: Result) -> str:
        arm, lift = result.arm, result.lift
        if lift and lift.low > 0:
            return self._of_winner(arm)
        if arm in self._harmful:
            return f"Arm {arm} raises opt-outs."
        if arm in self._abandoned:
            return f"Arm {arm} was closed with too few drivers to judge."
        if lift:
            return f"Arm {arm} {'does worse than' if lift.high < 0 else 'cannot yet be told from'} {self._control}."
        return f"Arm {arm} has too few drivers so far."

    def _interval(self, lift: Lift) -> str:
        low, high = (self._outcome.show_lift(each).lstrip("+") for each in (lift.low, lift.high))
        return f"{self._amount(lift.value)} ({low} to {high})"

    def _amount(self, value: float) -> str:
        return f"{self._outcome.show_lift(value).lstrip('+')} {self._outcome.unit}"
