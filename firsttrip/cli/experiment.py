"""The commands for A/B tests."""

import json
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from firsttrip import paths
from firsttrip.cli.options import Output
from firsttrip.errors import InputError
from firsttrip.files.progress import console
from firsttrip.files.table_writer import write_file

app = typer.Typer(help="A/B tests of social levels.", no_args_is_help=True)

_OUTPUT, _SIMULATED = Path("results/experiment"), Path("results/experiment-simulated")


class Primary(str, Enum):
    reply = "reply"
    first_trip = "first_trip"
    steps = "steps"


def _simulated_database() -> Path:
    return paths.home() / "simulated.db"


@app.command()
def report(
    name: Annotated[str | None, typer.Argument(help="Default: the running experiment, or the latest.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help=f"The folder. Default: {_OUTPUT}.")] = None,
) -> None:
    """Print the results, and write them as JSON and as a page. The name `simulated` reads the simulated drivers."""
    from firsttrip.experiments import analysis, page, subjects
    from firsttrip.project.project import Project
    from firsttrip.store.database import Store

    settings, store = Project.load().settings, Store()
    only_simulated = not name and not settings.experiment and not subjects.any_begun(store)
    if (name == "simulated" or only_simulated) and _simulated_database().exists():
        name, store = "simulated", Store(f"sqlite:///{_simulated_database()}")
    output = output or (_SIMULATED if name == "simulated" else _OUTPUT)
    found = analysis.analyse(subjects.load(store, settings, name))
    output.mkdir(parents=True, exist_ok=True)
    (output / "report.json").write_text(json.dumps(asdict(found), indent=1) + "\n")
    (output / "report.html").write_text(page.render(found), encoding="utf-8")
    print(
        f"## Experiment {found.experiment}\n\n{page.state(found)}\n",
        *page.tables(found),
        "Warning. " * (found.verdict_kind == "warning") + found.verdict,
        sep="\n",
    )
    console.print(f"Wrote report.json and report.html in {output}.")


@app.command()
def power(
    baseline: Annotated[float, typer.Option(min=0, help="The control's rate, or its mean of steps.")] = 0.5,
    lift: Annotated[float, typer.Option(help="The smallest lift worth finding: 0.05 is five points.")] = 0.05,
    outcome: Primary = Primary.reply,
    spread: Annotated[float, typer.Option(min=0.01, max=100, help="For steps: their standard deviation.")] = 3.5,
    arms: Annotated[int, typer.Option(min=2, max=20, help="Of equal weight, the control included.")] = 2,
    chance: Annotated[float, typer.Option("--power", min=0.5, max=0.999, help="Of finding the lift.")] = 0.8,
) -> None:
    """Print how many drivers the report needs to show a lift."""
    from firsttrip.experiments.analysis import drivers_needed

    if not 0.0001 <= abs(lift) <= 100:
        raise InputError("--lift must be at least 0.0001 from 0.")
    if outcome != Primary.steps and not (0 < baseline < 1 and 0 < baseline + lift < 1):
        raise InputError("--baseline, and the baseline plus --lift, must lie between 0 and 1. Write 5% as 0.05.")
    each = drivers_needed(outcome.value, baseline, lift, spread, arms, chance)
    print(
        f"{each:,} drivers in each of {arms} arms ({each * arms:,} in all) with closed windows give the report a "
        f"chance of {chance:.0%} to show a lift of {lift:+g} from {baseline:g}."
    )


@app.command()
def simulate(
    drivers: Annotated[int, typer.Option(min=1, max=500_000)] = 9000,
    days: Annotated[int, typer.Option(min=1, max=1000, help="Over which they signed up.")] = 28,
    lift: Annotated[float, typer.Option(min=-0.55, max=0.45, help="Planted in the polite arm's reply rate.")] = 0.08,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    output: Output = _SIMULATED,
) -> None:
    """Make simulated drivers with a planted effect, in a database of their own, and write their report and log."""
    from firsttrip.experiments import simulation
    from firsttrip.project.project import Project
    from firsttrip.store.database import Store
    from firsttrip.store.whole_records import conversation_log, log_columns

    for file in paths.home().glob(f"{_simulated_database().name}*"):  # with its write-ahead log
        file.unlink()
    store = Store(f"sqlite:///{_simulated_database()}")
    with console.status("Simulating"):
        simulation.simulate(store, Project.load(), drivers, days, lift, seed)
    console.print(
        f"{drivers:,} simulated drivers, with {lift:+g} planted in the reply rate of {simulation.LIFTED_ARM}."
    )
    report("simulated", output)
    with store.reading() as connection:
        write_file(output / "log.csv", log_columns([]), conversation_log(connection))
