"""The counterpart of Table 4 of Wang, Rashid and Blanco (2024), with its ablation and its errors."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from firsttrip.files.markdown_table import Table
from firsttrip.studies import answer_data, answer_runs
from firsttrip.studies.answer_data import AnswerData
from firsttrip.studies.answer_runs import GOLD_SETS, NEW_DOMAINS, Predictions, Run, Settings
from firsttrip.training import metrics
from firsttrip.training.pairs import LABELS, Pair
from firsttrip.yesno import rules

# The paper's F1 on Circa and SWDA-IA, by gold set: gold only, merged with all, blended with all.
_PAPER = {
    "gold only": ("0.93, 0.51", "0.69, 0.63", "0.93, 0.68"),
    "merged": ("0.93, 0.56", "0.74, 0.67", "0.93, 0.70"),
    "blended": ("0.93, 0.54", "0.71, 0.64", "0.93, 0.68"),
}
_EXAMPLES = 2

Results = dict[Run, Predictions]


def run(corpora: Path, settings: Settings, folder: Path) -> list[Table]:
    data = answer_data.gather(corpora, settings.circa_pairs, settings.most_pairs)
    results = {each: answer_runs.predict(each, data, settings, folder / "runs") for each in answer_runs.plan(settings)}
    best = {name: _chosen(results, data, name, GOLD_SETS[-1], "all", True) for name in data.test}
    return [
        _table_4(results, data, settings),
        _by_label(results, data, best),
        _by_size(results, data),
        error_table("Errors of the last row of Table 4", *_pooled(results, data, best)),
    ]


def error_table(title: str, pairs: Sequence[Pair], predicted: Sequence[str]) -> Table:
    """Errors by kind: the one a pair was written as, or else those of the paper's Table 5 that its words show."""
    totals = Counter(kind for pair in pairs for kind in _kinds(pair))
    errors: dict[str, list[str]] = {kind: [] for kind in totals}
    for pair, label in zip(pairs, predicted, strict=True):
        for kind in _kinds(pair) if label != pair.label else ():
            errors[kind].append(f"{pair.question} / {pair.answer} ({pair.label}, read as {label})")
    rows = [
        [kind, totals[kind], len(found), "; ".join(sorted(found, key=len)[len(found) // 3 :][:_EXAMPLES])]
        for kind, found in sorted(errors.items(), key=lambda entry: -len(entry[1]))
    ]
    return Table(title, ["Kind", "Pairs", "Errors", "Examples"], rows)


def _kinds(pair: Pair) -> list[str]:
    question, answer = rules.words(pair.question), rules.words(pair.answer)
    signs = {
        "unresponsive or uninformative": pair.label == "middle",
        "answer has a question": "?" in pair.answer,
        "question has a negation": any(word in ("not", "never") or word.endswith("n't") for word in question),
        "polar distractor": bool(rules.keyword_labels(pair.answer) - {pair.label}),
        "short question or answer": min(len(question), len(answer)) <= 3,
        "intricate answer": len(answer) > 25,
        "condition or contrast": bool({"if", "but", "unless", "though"} & {*answer}),
    }
    return [pair.kind] if pair.kind else [kind for kind, shown in signs.items() if shown] or ["other"]


def _true(pairs: Sequence[Pair]) -> list[str]:
    return [pair.label for pair in pairs]


def _chosen(
    results: Results, data: AnswerData, test: str, gold: tuple[str, ...], extra: str | None, blended: bool
) -> Run:
    """Among a cell's runs, the best on the selection set that goes with `test`."""
    name = test.removesuffix(" t1")
    runs = [r for r in results if (r.gold, r.extra, r.alpha is not None, r.size) == (gold, extra, blended, None)]
    return max(runs, key=lambda r: metrics.weighted_f1(_true(data.selection[name]), results[r]["selection"][name]))


def _table_4(results: Results, data: AnswerData, settings: Settings) -> Table:
    def cell(test: str, gold: tuple[str, ...], extra: str | None, blended: bool) -> str:
        if extra == "in-domain" and test not in NEW_DOMAINS:
            return "n/a"
        chosen = _chosen(results, data, test, gold, test if extra == "in-domain" else extra, blended)
        true, predicted = _true(data.test[test]), results[chosen]["test"][test]
        differs = metrics.mcnemar(true, predicted, results[Run(gold)]["test"][test]) < 0.05
        return f"{metrics.weighted_f1(true, predicted):.2f}{'*' if differs else ''}"

    majority = [f"{metrics.score(true, true).majority_f1:.2f}" for true in map(_true, data.test.values())]
    rows = [["majority", "", *majority, "0.43, 0.32"]]
    blocks = [("gold only", None), *((how, extra) for how in ("merged", "blended") for extra in ("in-domain", "all"))]
    for how, extra in blocks:
        for gold, paper in zip(GOLD_SETS, _PAPER[how], strict=True):
            cells = [cell(test, gold, extra, how == "blended") for test in data.test]
            rows.append(
                [f"{how}, {extra}" if extra else how, " + ".join(gold), *cells, "" if extra == "in-domain" else paper]
            )
    sizes = ", ".join(f"{name} {len(pairs):,}" for name, pairs in data.distant.items())
    note = (
        f"{settings.encoder} ({settings.layers or 'all'} layers, {settings.max_tokens} tokens, "
        f"{settings.epochs} epochs, m = {settings.m}, n = {settings.n}),"
        f" tested on {len(data.test['Circa']):,} Circa pairs, with "
        f"{len(data.gold['Circa']):,} Circa and {len(data.gold['SWDA-IA']):,} SWDA-IA pairs as "
        f"gold, one run each. Balanced distant pairs: {sizes}. A star marks a difference, up or down, from gold only "
        "(McNemar, p < 0.05). The paper's SWDA-IA figures are on its test split, which is not public, so they do not "
        "compare directly. Its Tennis, Movie and Air benchmarks are not used here."
    )
    return Table("Table 4: weighted F1", ["Strategy", "Gold", *data.test, "Paper: Circa, SWDA-IA"], rows, note)


def _by_label(results: Results, data: AnswerData, best: dict[str, Run]) -> Table:
    rows = []
    for test, pairs in data.test.items():
        for name, each in (("gold only", Run(GOLD_SETS[-1])), (f"blended, alpha {best[test].alpha}", best[test])):
            scores = metrics.score(_true(pairs), results[each]["test"][test])
            rows.append([test, name, scores.weighted_f1, scores.macro_f1.value, *scores.f1_by_label.values()])
    return Table("F1 by label, with both gold sets", ["Test", "Strategy", "Weighted", "Macro", *LABELS], rows)


def _by_size(results: Results, data: AnswerData) -> Table:
    everything = sum(map(len, data.distant.values()))
    runs = {0: Run(GOLD_SETS[-1])} | {min(r.size, everything): r for r in results if r.size}
    rows = [
        [size, *(metrics.weighted_f1(_true(pairs), results[each]["test"][test]) for test, pairs in data.test.items())]
        for size, each in (runs | {everything: Run(GOLD_SETS[-1], "all")}).items()
    ]
    return Table("Weighted F1 by the number of distant pairs merged", ["Pairs", *data.test], rows)


def _pooled(results: Results, data: AnswerData, best: dict[str, Run]) -> tuple[list[Pair], list[str]]:
    names = [name for name in data.test if not name.endswith(" t1")]
    return (
        [pair for name in names for pair in data.test[name]],
        [label for name in names for label in results[best[name]]["test"][name]],
    )
