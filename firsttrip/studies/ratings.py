"""The blind rating sheets of Table 4 of Wang et al. (2020), and Table 5 from filled ones."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import chi2_contingency

from firsttrip.errors import InputError
from firsttrip.files.markdown_table import Table
from firsttrip.files.tables import as_text_cell, read_table

_ITEMS = 200
_ADJECTIVES = {"politeness": "polite", "positivity": "positive"}
_PAPER = {"politeness": ("34.0%", "35.0%", "13.0% vs 44.0%"), "positivity": ("58.0%", "62.5%", "35.0% vs 28.0%")}
_QUESTIONS = ("Appropriate, unenhanced", "Appropriate, enhanced", "More so, unenhanced vs enhanced")


def write_sheets(
    folder: Path, feature: str, messages: Sequence[str], unenhanced: Sequence[str], enhanced: Sequence[str]
) -> None:
    """A sheet for raters, and the key that says which response was enhanced. A sheet that exists is left alone."""
    sheet_path, key_path = folder / f"{feature}-sheet.csv", folder / f"{feature}-key.csv"
    if sheet_path.exists():
        return
    chance = random.Random(feature)
    adjective = _ADJECTIVES[feature]
    asked = f"Q1, Q2: Is response 1, 2 appropriate? (yes/no) Q3: Which is more {adjective}? (1/2/cannot tell)"
    with (
        sheet_path.open("w", newline="", encoding="utf-8-sig") as sheet_file,
        key_path.open("w", newline="") as key_file,
    ):
        sheet, key = csv.writer(sheet_file), csv.writer(key_file)
        sheet.writerows([[asked], ["item", "message", "response_1", "response_2", "q1", "q2", "q3"]])
        key.writerow(["item", "feature", "enhanced"])
        for number, row in enumerate(chance.sample(range(len(messages)), min(_ITEMS, len(messages))), 1):
            item, place = f"{feature}-{number}", chance.choice([1, 2])
            responses = [enhanced[row], unenhanced[row]][:: 1 if place == 1 else -1]
            sheet.writerow([item, *map(as_text_cell, [messages[row], *responses]), "", "", ""])
            key.writerow([item, feature, place])


def table_5(key_path: Path, sheets: Sequence[Path]) -> Table:
    """From one filled copy of a sheet to each rater."""
    key = read_table(key_path, ["item", "feature", "enhanced"])
    if not key or len(sheets) < 2:
        raise InputError("Table 5 needs a key with items, and the sheets of at least two raters.")
    places, feature = (
        {row["item"]: row.choice("enhanced", ["1", "2"]) for row in key},
        key[0].choice("feature", [*_PAPER]),
    )
    votes: list[dict[str, list[str]]] = [defaultdict(list) for _ in _QUESTIONS]
    for sheet in sheets:
        rows = read_table(sheet, ["item", "q1", "q2", "q3"])
        if sorted(row["item"].strip() for row in rows) != sorted(places):
            raise InputError(f"{sheet} does not hold each item of {key_path} once.")
        for row in rows:
            item, more = row["item"].strip(), row.choice("q3", ["1", "2", "cannot tell"])
            fit = [row.choice(column, ["yes", "no"]) for column in ("q1", "q2")][:: 1 if places[item] == "2" else -1]
            side = more if more == "cannot tell" else "enhanced" if more == places[item] else "unenhanced"
            for question, vote in zip(votes, [*fit, side], strict=True):
                question[item].append(vote)
    wins = [Counter(map(_majority, question.values())) for question in votes]
    counts, total = [wins[2]["unenhanced"], wins[2]["enhanced"]], len(places)
    shares = [f"{win['yes'] / total:.1%}" for win in wins[:2]] + [" vs ".join(f"{n / total:.1%}" for n in counts)]
    kappas = [fleiss_kappa(list(question.values())) for question in votes]
    return Table(
        f"Table 5: {feature}, {len(sheets)} raters, {total} items",
        ["Question", "Majority vote", "Fleiss's kappa", "Paper"],
        list(zip(_QUESTIONS, shares, kappas, _PAPER[feature], strict=True)),
        "Unenhanced against enhanced: chi-square {:.3f}, p {:.2g}.".format(
            *compare_shares(counts[0], counts[1], total)
        ),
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


def _majority(votes: Sequence[str]) -> str | None:
    vote, count = Counter(votes).most_common(1)[0]
    return vote if 2 * count > len(votes) else None
