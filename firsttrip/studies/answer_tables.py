"""The counterparts of Tables 4, 6 and 14 of Wang, Rashid and Blanco (2024)."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np
from sklearn.metrics import f1_score

from firsttrip.files.markdown_table import Table
from firsttrip.studies import answer_spread, papers
from firsttrip.studies.answer_data import labels, majority_f1
from firsttrip.studies.answer_runs import BOTH, GOLD_SETS, NEW_DOMAINS, Outcome, Run
from firsttrip.studies.answer_settings import Settings
from firsttrip.studies.results import Result, verdict
from firsttrip.training import metrics
from firsttrip.training.pairs import LABELS

_AS_GOOD = 0.01  # the paper's own figures fall by as much


def table_4(outcome: Outcome, settings: Settings, paper: str, other: dict[str, list[str]] | None) -> Result:
    """With BART as the encoder, it is the paper's Table 14, and `other` holds the labels by another encoder."""
    tests = outcome.data.test
    rows = [["majority", "", *(f"{majority_f1(pairs):.2f}" for pairs in tests.values())]]
    rows += [
        ["gold only", " + ".join(gold), *(_cell(outcome, Run(gold), test) for test in tests)]
        for gold in _gold_sets(outcome)
    ]
    for (how, alpha), source, gold in product(_strategies(outcome), ("in-domain", "all"), _gold_sets(outcome)):
        runs = {test: Run(gold, "all" if source == "all" else test, alpha) for test in tests}
        cells = [_cell(outcome, run, test) if run in outcome.predictions else "n/a" for test, run in runs.items()]
        if set(cells) != {"n/a"}:
            rows.append([f"{how}, {source}", " + ".join(gold), *cells])
    is_bart = papers.number(paper) == 14
    return Result(
        f"Table {papers.number(paper)}: weighted F1{' with BART' if is_bart else ''}",
        ["Strategy", "Gold", *tests, "Paper: Circa, SWDA-IA"],
        [[*row, papers.figures(paper, row[:2], list(BOTH))] for row in rows],
        _method(outcome, settings) + (" Only BART's encoder is used, and not its decoder." if is_bart else ""),
        paper,
        answer_spread.findings(outcome) + (f" {_against_other_encoder(outcome, other)}" if is_bart else ""),
    )


def table_6(outcome: Outcome) -> Result:
    """The other domains' pairs, against as many from the domain that is tested and against all that there are."""
    rows = []
    gains: list[float] = []
    shortfalls: list[float] = []
    for (how, alpha), gold in product(_strategies(outcome), _gold_sets(outcome)):
        runs = {name: Run(gold, name, alpha) for name in NEW_DOMAINS}
        if all(run in outcome.predictions for run in runs.values()):
            scores = [
                [outcome.f1(each, name) for each in (run, replace(run, swapped=True), replace(run, extra="all"))]
                for name, run in runs.items()
            ]
            rows.append([how, " + ".join(gold), *np.ravel(scores)])
            gains += [others - own for own, others, _ in scores] if gold == BOTH else []
            shortfalls += [everything - others for _, others, everything in scores] if gold == BOTH else []
    sizes = " and ".join(f"{len(outcome.data.distant[name]):,} for {name}" for name in NEW_DOMAINS)
    return Result(
        "Table 6: other domains' pairs at the size of the in-domain ones",
        ["Strategy", "Gold", *(f"{name}: {pairs}" for name in NEW_DOMAINS for pairs in ("own", "others", "all"))],
        rows,
        f"Weighted F1, from one run each. The domain's own distant pairs and the others' are equally many: {sizes}.",
        "yes-no-6",
        verdict(
            "a few pairs from other domains do as well as all the pairs, so the gain is not from their number",
            [shortfall <= _AS_GOOD for shortfall in shortfalls],
            f"with both gold sets, against all the pairs, they change F1 by {_signed(-each for each in shortfalls)}, "
            f"where a loss of up to {_AS_GOOD} counts as none. Against as many of the domain's own they change it by "
            f"{_signed(gains)}. These are single runs",
        ),
    )


def by_label(outcome: Outcome) -> Table:
    rows = []
    for (test, pairs), (strategy, run) in product(outcome.data.test.items(), outcome.headline.items()):
        predicted = outcome.predicted(run, test)
        each = f1_score(labels(pairs), predicted, labels=LABELS, average=None, zero_division=0)
        rows.append([test, strategy, outcome.f1(run, test), each.mean(), *each])
    header = ["Test", "Strategy", "Weighted", "Macro", *LABELS]
    return Table("F1 by label, with both gold sets and the first seed", header, rows)


def by_size(outcome: Outcome) -> Table:
    everything = sum(map(len, outcome.data.distant.values()))
    some = {min(run.size, everything): run for run in outcome.predictions if run.size}
    runs = {0: Run(BOTH)} | some | {everything: Run(BOTH, "all")} if some else {}
    rows = [[size, *(outcome.f1(run, test) for test in outcome.data.test)] for size, run in runs.items()]
    return Table("Weighted F1 by the number of distant pairs merged", ["Pairs", *outcome.data.test], rows)


def _against_other_encoder(outcome: Outcome, other: dict[str, list[str]] | None) -> str:
    claim = "BART does worse than its main encoder"
    if not other:
        return verdict(claim, [], "no other encoder has read these pairs. Give the folder of one with --answers")
    changes = {
        test: outcome.f1(outcome.best(), test) - metrics.weighted_f1(labels(outcome.data.test[test]), predicted)
        for test, predicted in other.items()
    }
    listed = ", ".join(f"{change:+.3f} on {test}" for test, change in changes.items())
    evidence = f"against our best model with another encoder, the best BART changes F1 by {listed}"
    return verdict(claim, [change < 0 for change in changes.values()], evidence)


def _signed(changes: Iterable[float]) -> str:
    return ", ".join(f"{change:+.3f}" for change in changes)


def _strategies(outcome: Outcome) -> list[tuple[str, float | None]]:
    return [("merged", None), ("blended", outcome.alpha)]


def _gold_sets(outcome: Outcome) -> list[tuple[str, ...]]:
    return [gold for gold in GOLD_SETS if Run(gold) in outcome.predictions]


def _cell(outcome: Outcome, run: Run, test: str) -> str:
    true, plain = labels(outcome.data.test[test]), outcome.predicted(Run(run.gold), test)
    differs = metrics.mcnemar(true, outcome.predicted(run, test), plain) < 0.05
    return f"{outcome.f1(run, test):.2f}{'*' if differs else ''}"


def _method(outcome: Outcome, settings: Settings) -> str:
    data = outcome.data
    sizes = ", ".join(f"{name} {len(pairs):,}" for name, pairs in data.distant.items())
    tried = ", ".join(f"{alpha} gave {f1:.3f}" for alpha, f1 in outcome.selection_f1.items())
    why = f"chosen by mean F1 on the dev sets, where {tried}" if len(outcome.selection_f1) > 1 else "as given"
    return (
        f"{settings.encoder} ({settings.layers or 'all'} layers, {settings.max_tokens} tokens, "
        f"{settings.epochs} epochs, m = {settings.m}, n = {settings.n}, rate {settings.rate:g}"
        f"{', the epoch with the least dev loss' if settings.early_stopping else ''}"
        f"{'' if settings.dropout else ', no dropout'}"
        f"{', bfloat16' if settings.bfloat16 else ''}), tested on {len(data.test['Circa']):,} Circa pairs, with "
        f"{len(data.gold['Circa']):,} Circa and {len(data.gold['SWDA-IA']):,} SWDA-IA pairs as gold. Each figure is "
        f"from the first seed. Balanced distant pairs: {sizes}. Alpha is {outcome.alpha}, {why}. "
        "A star marks a difference, up or down, from gold only (McNemar, p < 0.05). The paper's "
        "SWDA-IA figures are on its test split, which is not public, so they do not compare directly. Friends and "
        "Twitter stand in for its Tennis, Movie and Air."
    )
