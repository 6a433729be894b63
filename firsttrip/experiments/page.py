"""An experiment's report as tables, and as one page that needs no other file."""

import base64
import io
from html import escape

from matplotlib.figure import Figure

from firsttrip.experiments.analysis import Report
from firsttrip.experiments.outcomes import GUARDRAIL, OUTCOMES
from firsttrip.experiments.results import ArmCheck, Result
from firsttrip.files.markdown_table import Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 1.5rem auto; padding: 0 1rem; color: #17232b }
.verdict { font-size: 1.2rem; padding: 1rem 1.2rem; background: #eef1f3; border-left: 4px solid #4a5a63 }
.result { background: #e8f3ef; border-color: #14614f } .warning { background: #fdeae8; border-color: #a3261c }
h1, td:last-child { overflow-wrap: anywhere }
@media (max-width: 40rem) {
  thead { display: none } table, tbody, tr { display: block } tr { padding: .4rem 0; border-bottom: 1px solid #d9e0e3 }
  table td { display: flex; gap: 1rem; justify-content: space-between; border: 0; padding: .1rem 0 }
  td { overflow-wrap: anywhere }
  table td:empty { display: none } td:first-child { font-weight: 600 }
  td::before { content: attr(data-title); color: #4a5a63; flex: none }
}
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums } img { width: 100% }
th, td { text-align: left; padding: .35rem .6rem; border-bottom: 1px solid #d9e0e3 } small { color: #4a5a63 }
"""


def tables(report: Report) -> list[Table]:
    outcomes = [_row(report, result) for result in report.results]
    method = (
        f"Lifts are against {report.arms[0].arm}. Their 95% intervals hold however often you look, and for all arms "
        "of one outcome together. A driver counts once their window has closed."
    )
    if report.strata > 1:
        method += " Means are over all periods and lifts are within them, so a lift need not be the means' difference."
    differs = {True: "yes", False: "no", None: ""}
    checks = [
        [
            arm.arm,
            arm.exposed,
            arm.unreached,
            *("" if v is None else v for v in (arm.politeness, arm.positivity)),
            differs[arm.tone_differs],
        ]
        for arm in report.arms
    ]
    split = "Drivers are split between the arms as planned."
    if report.is_skewed:
        split = "Drivers are not split as planned: chance would give so uneven a split less than once in 1,000 times."
    if report.strata > 1:
        split += f" The weights were changed, which makes {report.strata} periods."
    split += " A driver counts from the first text that Twilio took or the chat showed. Those it refused are unreached."
    return [
        Table("Outcomes", ["Outcome", "Arm", "Drivers", "Mean", "Lift", "Interval"], outcomes, method),
        Table(
            "Checks",
            ["Arm", "Reached", "Unreached", "Politeness", "Positivity", "Tone differs from control"],
            checks,
            split,
        ),
        Table(
            "Arms",
            ["Arm", "Levels", "Share of new drivers", "SMS segments", "Segments to a driver", "A sample reply"],
            [*map(_arm, report.arms)],
        ),
    ]


def render(report: Report) -> str:
    outcomes, checks, arms = map(_html, tables(report))
    return _page(
        f"Experiment {report.experiment}",
        f'<p class="verdict {report.verdict_kind}">{"<strong>Warning.</strong> " * (report.verdict_kind == "warning")}'
        f"{escape(report.verdict)}</p><p>{state(report)}</p>{arms}{outcomes}{_plots(report)}{checks}",
    )


def state(report: Report) -> str:
    now = f"{report.as_of[:16].replace('T', ' ')} UTC"
    return f"It began on {report.started}, and {'has ended' if report.has_ended else 'is running'}. As of {now}."


def notice(text: str) -> str:
    return _page("Experiments", f"<p>{escape(text)}</p>")


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><main><h1>{escape(title)}</h1>{body}</main></html>"
    )


def _arm(arm: ArmCheck) -> list[object]:
    levels = ", ".join(f"{name} {level:g}" for name, level in arm.levels.items()) if arm.levels else "the approved text"
    each = f"{arm.segments / arm.exposed:.1f}" if arm.exposed else ""
    return [arm.arm, levels, f"{arm.share:.0%}" if arm.share else "closed", arm.segments, each, arm.sample]


def _row(report: Report, result: Result) -> list[object]:
    outcome, lift = OUTCOMES[result.outcome], result.lift
    role = {report.primary: " (primary)", GUARDRAIL: " (guardrail)"}.get(result.outcome, "")
    is_control = result.arm == report.arms[0].arm
    mean = "" if result.mean is None else outcome.show(result.mean)
    shown = ["", "" if is_control else "too few drivers"]
    if result.waiting and not lift:
        shown[1] = f"{result.waiting:,} waiting, until {result.waiting_until}"
    if lift:
        value, low, high = map(outcome.show_lift, (lift.value, lift.low, lift.high))
        shown = [f"{value} {outcome.unit}", f"{low} to {high}"]
    return [(outcome.title + role) * is_control, result.arm, result.drivers, mean, *shown]


def _html(table: Table) -> str:
    header = "".join(f"<th>{escape(title)}</th>" for title in table.header)
    rows = ""
    for row in table.cells():
        cells = (
            f'<td data-title="{escape(title)}">{escape(cell)}</td>'
            for title, cell in zip(table.header, row, strict=True)
        )
        rows += f"<tr>{''.join(cells)}</tr>"
    note = f"<p><small>{escape(table.note)}</small></p>"
    return f"<h2>{table.title}</h2><table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>{note}"


def _plots(report: Report) -> str:
    if not any(report.by_day.values()):
        return ""
    figure = Figure(figsize=(9, 5.5), constrained_layout=True)
    grid = figure.add_gridspec(2, len(OUTCOMES), height_ratios=(2, 1))
    over_time, primary = figure.add_subplot(grid[0, :]), OUTCOMES[report.primary]
    names = [arm.replace("$", r"\$") for arm in report.by_day]
    for at, history in enumerate(report.by_day.values()):
        days, factor = [day for day, _ in history], 100 if primary.is_rate else 1
        value, low, high = ([factor * getattr(lift, key) for _, lift in history] for key in ("value", "low", "high"))
        over_time.plot(days, value, ".-", color=f"C{at}", label=names[at])
        over_time.fill_between(days, low, high, color=f"C{at}", alpha=0.15, linewidth=0)
    over_time.axhline(0, color="0.4", linewidth=1)
    over_time.set(title=f"Lift in {primary.title}", xlabel="Days since the start", ylabel=primary.unit)
    over_time.legend(frameon=False)
    for column, (key, outcome) in enumerate(OUTCOMES.items()):
        axes, factor = figure.add_subplot(grid[1, column]), 100 if outcome.is_rate else 1
        for at, lift in enumerate([result.lift for result in report.results if result.outcome == key][1:]):
            if lift:
                axes.errorbar(factor * lift.value, at, xerr=factor * (lift.high - lift.value), fmt="o", color=f"C{at}")
        axes.axvline(0, color="0.4", linewidth=1)
        axes.set(
            yticks=range(len(names)), yticklabels=[] if column else names, ylim=(len(names), -1), xlabel=outcome.unit
        )
        axes.set_title(outcome.title, fontsize="small")
    figure.savefig(drawn := io.BytesIO(), format="svg")
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
    return f'<img src="{source}" alt="The lifts and intervals of the table above, and the primary one day by day">'
