"""Study 1 of Wang et al. (2020): Table 1, from the variables of each agent message."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from firsttrip.errors import InputError
from firsttrip.files.times import DAY
from firsttrip.project.levels import TONE
from firsttrip.studies import papers
from firsttrip.studies.regression import Term, regress, standardise
from firsttrip.studies.results import Result, verdict

CAVEAT = (
    "These are associations. Earlier driver messages are a lagged outcome, so that coefficient is biased, and so is "
    "that of days since sign-up, which rises with them: it comes out negative even where time has no effect. "
    "The paper's check with the proprietary LIWC is left out."
)

_MODELS = ((1, "response"), (1, "first_trip"), (2, "response"), (3, "response"))
_PAPER = {term: figures for term, *figures in papers.table("social-1").cells()}
_LOGGED = ("days_since_signup", "driver_messages")
_MILESTONE = (
    r"(?i)(?<!once )(?<!before )(?<!when )(?<!after )(?<!until )(?<!\bif )"
    r"\b(?:congrat|well done|way to go|milestone|(?:you are|you.re|you(?:.ve| have) been) (?:now )?approved"
    r"|you(?:.ve| have)? (?:completed|finished|made) your first (?:trip|ride)(?![^.!]*\?)|completes your sign.?up"
    r"|background check (?:has |is )?cleared)"
)
_LINK = re.compile(r"(?:https?://|www\.|\.\w{2,4}/)\S*[^\s?]")
_COLUMN_OF = {"age": "age", "city": "city", "days_since_signup": "signup_time", "first_trip": "first_trip_time"}
_MOST_CITY_CELLS = 30_000_000  # dummies are dense, and linearmodels copies them many times
_MOST_CITIES = 200
_MOSTLY_LATE = 0.5


@dataclass(frozen=True)
class Fit:
    model: int
    outcome: str
    messages: int
    drivers: int
    terms: list[Term]

    @property
    def title(self) -> str:
        return f"Model {self.model}: {self.outcome.replace('_', ' ')}"


@dataclass(frozen=True)
class Study:
    fits: list[Fit]
    notes: list[str]
    warnings: Sequence[str] = ()

    def coefficients(self) -> list[dict[str, object]]:
        return [{"model": fit.model, "outcome": fit.outcome, **asdict(term)} for fit in self.fits for term in fit.terms]


def analyse(frame: pd.DataFrame, controls: Sequence[str] = ()) -> Study:
    """`controls` names further binary columns of the frame to control for."""
    fits, failures = [], []
    for model, outcome in _MODELS:
        try:
            if outcome in frame:
                fits.append(fit(frame, model, outcome, controls))
        except InputError as error:
            failures.append(f"Model {model} ({outcome}) is left out, because {error}.")
    if not fits:
        raise InputError(" ".join(["No model can be fitted.", *failures, "Export a longer log, with more drivers."]))
    for each in fits:
        if lost := [name for name in _PAPER if name in frame and name not in [term.term for term in each.terms]]:
            failures.append(f"{each.title} lacks {', '.join(lost)}: constant, or a sum of other terms.")
    return Study(fits, _notes(frame) + failures, _warnings(frame))


def fit(frame: pd.DataFrame, model: int, outcome: str, controls: Sequence[str] = ()) -> Fit:
    """Terms are standardised over all messages, so that the models share one scale."""
    rows = {2: ~has(frame, _MILESTONE), 3: has(frame, r"\?")}[model] if model > 1 else np.ones(len(frame), bool)
    values, drivers = frame[outcome].to_numpy()[rows], frame["driver"].to_numpy()[rows]
    if len(np.unique(values)) < 2:
        raise InputError("its outcome never varies" if len(values) else "no message is of its kind")
    terms = regress(values, _terms(frame, controls)[rows], drivers)
    shown = [term for term in terms if term.term in (*_PAPER, *controls)]
    return Fit(model, outcome, len(values), len(np.unique(drivers)), shown)


def has(frame: pd.DataFrame, pattern: str) -> np.ndarray:
    """Which messages hold a regular expression outside their links."""
    wanted = re.compile(pattern)
    texts = frame["text"].cat.categories
    found = [bool(wanted.search(text) and wanted.search(_LINK.sub("", text))) for text in texts]
    return np.array(found)[frame["text"].cat.codes]


def table_1(study: Study, title: str = "Table 1") -> Result:
    names = dict.fromkeys([*_PAPER, *(term.term for fit in study.fits for term in fit.terms)])
    rows: list[list[object]] = [[name] for name in (*names, "messages", "drivers")]
    for fit in study.fits:
        found, column = {term.term: term for term in fit.terms}, _MODELS.index((fit.model, fit.outcome))
        for row, name in zip(rows, names, strict=False):
            row += [cell(found[name]) if name in found else "", _PAPER[name][column] if name in _PAPER else ""]
        rows[-2] += [fit.messages, ""]
        rows[-1] += [fit.drivers, ""]
    method = (
        "Model 1 has all agent messages, Model 2 those that tell of no milestone, and Model 3 questions only. "
        "Standardised terms, with a random effect to each driver. "
        "Standard errors, in brackets, are clustered by driver. "
        "* p < 0.05, ** p < 0.01, *** p < 0.001. The paper's figures are on its private data."
    )
    header = ["Term", *(heading for fit in study.fits for heading in (fit.title, "Paper"))]
    warnings = [f"**Warning: {warning}**" for warning in study.warnings]
    note = "\n\n".join([*warnings, " ".join([method, CAVEAT]), " ".join(study.notes)]).strip()
    return Result(title, header, rows, note, "social-1", _findings(study))


def cell(term: Term) -> str:
    return f"{term.coefficient:.3f}{'*' * sum(term.p < level for level in (0.05, 0.01, 0.001))} ({term.std_error:.3f})"


def plot(study: Study, path: Path) -> None:
    figure = Figure(figsize=(1.5 + 3 * len(study.fits), 3.6), constrained_layout=True)
    names = list(_PAPER)
    for axes, fit in zip(figure.subplots(1, len(study.fits), sharey=True, squeeze=False)[0], study.fits, strict=True):
        terms, column = [term for term in fit.terms if term.term in names], _MODELS.index((fit.model, fit.outcome))
        axes.axvline(0, color="0.7", linewidth=1)
        places, errors = [names.index(term.term) for term in terms], [1.96 * term.std_error for term in terms]
        axes.errorbar(
            [term.coefficient for term in terms], places, xerr=errors, fmt="o", label="This log, 95% interval"
        )
        paper = [float(_PAPER[name][column].rstrip("*")) for name in names]
        axes.plot(paper, np.arange(len(names)) + 0.2, "x", color="0.35", label="Paper")
        axes.set(title=fit.title, yticks=range(len(names)), yticklabels=names, ylim=(len(names) + 0.6, -0.6))
    figure.axes[0].legend(loc="lower left", fontsize="small", frameon=False)
    figure.supxlabel("Change in probability for one standard deviation", fontsize="medium")
    figure.savefig(path, dpi=130)


def _findings(study: Study) -> str:
    """A tone term agrees with the paper's when it has the same sign, and p below 0.05."""
    sentences = []
    for each in (each for each in study.fits if each.model == 1):
        for term in (term for term in each.terms if term.term in TONE):
            paper = float(_PAPER[term.term][_MODELS.index((each.model, each.outcome))].rstrip("*"))
            event = each.outcome.replace("_", " ")
            claim = f"{term.term} goes with a {'higher' if paper > 0 else 'lower'} chance of a {event}"
            agrees = term.coefficient * paper > 0 and term.p < 0.05
            sentences.append(verdict(claim, [agrees], f"its coefficient is {term.coefficient:+.3f} (p {term.p:.2g})"))
    if all(each.outcome != "first_trip" for each in study.fits):
        sentences.append(verdict("both go with a first trip", [], "no model of first trips could be fitted"))
    return " ".join(sentences)


def _terms(frame: pd.DataFrame, controls: Sequence[str]) -> pd.DataFrame:
    """Tone comes first, so that of two terms that are the same, the control is dropped."""
    terms = {}
    for name in sorted((name for name in _PAPER if name in frame), key=lambda name: name not in TONE):
        terms[name] = standardise(np.log1p(frame[name]) if name in _LOGGED else frame[name])
        if (missing := frame[name].isna()).any():
            terms[f"{name} missing"] = missing
    if "city" in frame:
        cities = frame["city"].fillna(-1)
        largest = cities.value_counts().sort_index().nlargest(_most_cities(frame))
        terms |= {f"city {code}": cities == code for code in largest.index}
    return pd.DataFrame(terms | {name: frame[name] for name in controls})


def _most_cities(frame: pd.DataFrame) -> int:
    return min(max(_MOST_CITY_CELLS // len(frame), 1), _MOST_CITIES)


def _warnings(frame: pd.DataFrame) -> list[str]:
    """What makes a whole column untrustworthy."""
    windows = {"response": (DAY, "day", "a reply"), "first_trip": (7 * DAY, "week", "a first trip")}
    warnings = []
    for outcome, (window, span, event) in windows.items():
        if outcome in frame and (late := (frame["time"] > frame["time"].max() - window).mean()) > _MOSTLY_LATE:
            warnings.append(
                f"{late:.0%} of the messages are from the log's last {span}, so it may end before {event} could come. "
                f"Do not trust the {outcome.replace('_', ' ')} columns. Export a longer log."
            )
    return warnings


def _notes(frame: pd.DataFrame) -> list[str]:
    dropped = int(has(frame, _MILESTONE).sum())
    notes = [
        f"Model 2 drops {dropped:,} milestone messages."
        if dropped
        else "Model 2 drops no message, and so equals Model 1."
    ]
    notes += frame.attrs.get("doubts", ())
    if lacking := [column for name, column in _COLUMN_OF.items() if name not in frame]:
        notes.append(f"The log lacks {', '.join(lacking)}, so what depends on that is left out.")
    for name in ("age", "days_since_signup"):
        if name in frame and (missing := frame[name].isna().sum()):
            notes.append(f"{missing:,} messages lack {_COLUMN_OF[name]}, and get the mean and a dummy.")
    if "city" in frame and frame["city"].nunique() > _most_cities(frame) + 1:
        notes.append(f"The {_most_cities(frame)} largest cities have a dummy each, and the rest share one.")
    if late := int((frame["time"] > frame["time"].max() - DAY).sum()):
        notes.append(f"{late:,} messages are from the log's last day, and may have had a reply that it does not show.")
    if "first_trip" in frame and (late := int((frame["time"] > frame["time"].max() - 7 * DAY).sum())):
        notes.append(f"{late:,} are from its last week, and may have led to a first trip that it does not show.")
    if "first_trip" in frame and (after := int((frame["days_to_first_trip"] < 0).sum())):
        notes.append(f"{after:,} messages came after the driver's first trip, and count as not followed by one.")
    return notes
