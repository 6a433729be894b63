"""Table 5 of Wang et al. (2020), from filled rating sheets."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import chi2_contingency

from firsttrip.errors import InputError
from firsttrip.files.tables import Row, read_table
from firsttrip.studies import papers
from firsttrip.studies.rating_sheets import ADJECTIVES, PAPER_MODEL, SERVING
from firsttrip.studies.results import Result, verdict

_PAPER = "social-5"
_QUESTIONS = ("Appropriate, unenhanced", "Appropriate, enhanced", "More so, unenhanced vs enhanced")
_SERVING_NOTE = (
    "The serving generator rewords the true reply, while the paper's model sees only the message, so their "
    "appropriateness does not compare."
)

Votes = list[dict[str, list[str]]]  # by question and item


@dataclass(frozen=True)
class _Tally:
    """One system's items. `appropriate` and `more_so` count majorities for the unenhanced and the enhanced reply."""

    items: int
    identical: int
    appropriate: tuple[int, int]
    more_so: tuple[int, int]
    kappas: list[float]

    def shares(self) -> list[str]:
        counts = [[self.appropriate[0]], [self.appropriate[1]], self.more_so]
        return [" vs ".join(f"{count / self.items:.1%}" for count in each) for each in counts]


def table_5(key_path: Path, sheets: Sequence[Path], rating_model: str | None = None) -> Result:
    """From one filled copy of a sheet to each rater."""
    key = read_table(key_path, ["item", "feature", "enhanced"], ["system", "identical"])
    if not key or len(sheets) < 2:
        raise InputError("Table 5 needs a key with items, and the sheets of at least two raters.")
    feature, votes = key[0].choice("feature", [*ADJECTIVES]), _votes(key_path, key, sheets)
    # A key that names no systems is all of the paper's model.
    systems = [row.choice("system", [PAPER_MODEL, SERVING]) if row["system"] else PAPER_MODEL for row in key]
    tallies = {
        name: _tally([row for row, system in zip(key, systems, strict=True) if system == name], votes)
        for name in sorted(set(systems))
    }
    columns: list[Sequence[object]] = []
    for tally in tallies.values():
        columns += [tally.shares(), tally.kappas]
    paper = [papers.figures(_PAPER, [question], [feature]) for question in _QUESTIONS]
    notes = [f"The raters are models ({rating_model}), and not people."] if rating_model else []
    notes += [_comparison(name, tally) for name, tally in tallies.items()]
    raters = f"model-rated, {len(sheets)} model raters" if rating_model else f"{len(sheets)} raters"
    return Result(
        f"Table 5: {feature}, {raters}, {len(key)} items",
        ["Question", *(title for name in tallies for title in (f"Majority vote, {name}", "Fleiss's kappa")), "Paper"],
        list(zip(_QUESTIONS, *columns, paper, strict=True)),
        " ".join(notes + [_SERVING_NOTE] if SERVING in tallies else notes),
        _PAPER,
        _finding(feature, tallies, "model raters" if rating_model else "raters"),
    )


def compare_shares(first: int, second: int, total: int) -> tuple[float, float]:
    """Chi-square with Yates's correction, which gives the paper's figures from its counts."""
    if first == second:
        return 0.0, 1.0
    statistic, p, *_ = chi2_contingency([[first, total - first], [second, total - second]])
    return float(statistic), float(p)


def fleiss_kappa(items: Sequence[Sequence[str]]) -> float:
    labels = sorted({vote for votes in items for vote in votes})
    counts, raters = np.array([[list(votes).count(label) for label in labels] for votes in items]), len(items[0])
    agreement = ((counts * (counts - 1)).sum(1) / (raters * (raters - 1))).mean()
    by_chance = ((counts.sum(0) / counts.sum()) ** 2).sum()
    return float((agreement - by_chance) / (1 - by_chance)) if by_chance < 1 else float("nan")


def _votes(key_path: Path, key: Sequence[Row], sheets: Sequence[Path]) -> Votes:
    places = {row["item"]: row.choice("enhanced", ["1", "2"]) for row in key}
    votes: Votes = [defaultdict(list) for _ in _QUESTIONS]
    for sheet in sheets:
        rows = read_table(sheet, ["item", "q1", "q2", "q3"])
        if sorted(row["item"].strip() for row in rows) != sorted(places):
            raise InputError(
                f"{sheet} does not hold each item of {key_path} once. "
                "Give a filled copy of the sheet that was written with that key, with no row added or removed."
            )
        for row in rows:
            item, more = row["item"].strip(), row.choice("q3", ["1", "2", "cannot tell"])
            fit = [row.choice(column, ["yes", "no"]) for column in ("q1", "q2")][:: 1 if places[item] == "2" else -1]
            side = more if more == "cannot tell" else "enhanced" if more == places[item] else "unenhanced"
            for question, vote in zip(votes, [*fit, side], strict=True):
                question[item].append(vote)
    return votes


def _tally(key: Sequence[Row], votes: Votes) -> _Tally:
    ours = [[question[row["item"]] for row in key] for question in votes]
    unenhanced, enhanced, more = (Counter(map(_majority, question)) for question in ours)
    return _Tally(
        len(key),
        sum(row["identical"] == "yes" for row in key),
        (unenhanced["yes"], enhanced["yes"]),
        (more["unenhanced"], more["enhanced"]),
        [fleiss_kappa(question) for question in ours],
    )


def _comparison(system: str, tally: _Tally) -> str:
    statistic, p = compare_shares(*tally.more_so, tally.items)
    identical = f" Its two replies are the same in {tally.identical} of {tally.items} items." if tally.identical else ""
    return f"The {system}, unenhanced against enhanced: chi-square {statistic:.3f}, p {p:.2g}.{identical}"


def _finding(feature: str, tallies: dict[str, _Tally], raters: str) -> str:
    """The paper found a difference for one feature and none for the other."""
    was_seen = float(papers.figures(_PAPER, ["p"], [feature])) < 0.05
    claim = f"enhanced replies are {'' if was_seen else 'not '}rated more {ADJECTIVES[feature]}"
    sentences = []
    for system, tally in tallies.items():
        (fewer, more), p = tally.more_so, compare_shares(*tally.more_so, tally.items)[1]
        evidence = f"the {raters} chose the enhanced one in {more} items and the other in {fewer} (p {p:.2g})"
        is_seen = more > fewer and p < 0.05
        sentences.append(verdict(claim, [is_seen == was_seen], evidence, f"For the {system}, that"))
    first, *others = sentences
    return " ".join([first, *(each.partition(". ")[2] for each in others)])  # the paper's finding is said once


def _majority(votes: Sequence[str]) -> str | None:
    vote, count = Counter(votes).most_common(1)[0]
    return vote if 2 * count > len(votes) else None
