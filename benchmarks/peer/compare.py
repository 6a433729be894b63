"""firsttrip beside stock Rasa, in one run, with simulated drivers whose messages do not repeat.

python -m benchmarks.peer.compare [--peer-epochs 20] [--turns 10000]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.memory import resident_megabytes
from benchmarks.peer import stock_project
from benchmarks.peer.assistants import Firsttrip, Stock
from benchmarks.peer.workload import AT_ONCE, Workload
from benchmarks.sms.servers import Postgres
from firsttrip import paths
from firsttrip.files.markdown_table import Table
from firsttrip.project.project import Project
from firsttrip.project.responses import may_reword
from firsttrip.runtime.launcher import Launcher

Rows = Iterator[list[object]]


def beside(title: str, figures: Sequence[float], digits: int = 0) -> list[object]:
    return [title, *(f"{figure:,.{digits}f}" for figure in figures), f"{figures[0] / figures[1]:.2f}"]


def alone(title: str, figure: str) -> list[object]:
    return [title, figure, "", ""]


def latencies(both: Sequence[Workload]) -> Rows:
    """The two take turns, so that they meet the same noise."""
    rounds = [[work.early_turns() for work in both] for _ in range(40)]
    early = [median(time for each in rounds for time in each[side]) for side in (0, 1)]
    yield beside("Median of turns 6 to 10, ms", early)
    long = [work.conversation() for work in both]
    around_200 = list(islice(zip(*long, strict=True), 190, 210))
    yield beside("Median of turns 191 to 210, ms", [median(times) for times in zip(*around_200, strict=True)])
    late = median(islice(long[0], 280, 300))
    yield alone("Median of turns 491 to 510, over that of turns 6 to 10", f"{late / early[0]:.2f}")


def throughput(both: Sequence[Workload], project: Project) -> Rows:
    before = len(both[0].replies)
    both[0].crowd()
    parts = [part for replies in both[0].replies[before:] for part in replies]
    worded = [part for part in parts if part["wording"]["source"] == "model"]
    free = [part for part in parts if may_reword(project.responses.variations[part["response"]][0])]
    yield alone(
        f"Worded by the model where allowed, {AT_ONCE} drivers at once",
        f"{len(worded) / len(free):.1%}",
    )
    yield alone("Turns a second through the SMS gateway", f"{both[0].crowd_by_sms():.1f}")


def endurance(both: Sequence[Workload], turns: int) -> Rows:
    ours, marks = both[0], dict[int, float]()
    while not marks or len(ours.replies) < turns:
        ours.crowd()
        marks[len(ours.replies)] = megabytes = resident_megabytes(ours.assistant.process)
        print(f"{len(ours.replies):,} turns: {megabytes:.0f} MB", file=sys.stderr)
    yield beside("Memory of all processes, MB", [resident_megabytes(work.assistant.process) for work in both])
    shown = list(dict.fromkeys([min(marks), sorted(marks)[len(marks) // 2], max(marks)]))
    title = f"Memory after {' / '.join(f'{turn:,}' for turn in shown)} turns, MB"
    yield alone(title, " / ".join(f"{marks[turn]:,.0f}" for turn in shown))
    yield ["Failed turns", *(f"{work.replies.count([])} of {len(work.replies):,}" for work in both), ""]


def one_row(folder: Path) -> Rows:
    def seconds(*arguments: object) -> float:
        started = time.monotonic()
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
        return time.monotonic() - started

    (row := folder / "row.csv").write_text("question,answer\nHad your car inspected?,going tomorrow\n")
    commands = [("-m", "firsttrip", "interpret", row), ("-c", "from rasa.core.agent import Agent")]
    times = [median(seconds(*command) for _ in range(3)) for command in commands]
    yield beside("`interpret` on one row, beside importing Rasa's agent, s", times, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-epochs", type=int, default=20, help="DIET's. Rasa's default of 100 takes hours")
    parser.add_argument("--turns", type=int, default=10_000, help="how many turns firsttrip's memory is watched over")
    options, project = parser.parse_args(), Project.load(paths.PROJECT)
    model = stock_project.train(paths.home() / "peer", options.peer_epochs)
    with Launcher(project) as launcher:
        launcher.train()
    with closing(Postgres()) as postgres, tempfile.TemporaryDirectory() as folder:
        rows = list(one_row(Path(folder)))  # first, so that neither start pays for reading Rasa from disk
        with Stock(model, postgres.url) as stock, Firsttrip(Path(folder), postgres.url) as firsttrip:
            rows.append(beside("Start to first reply, s", [firsttrip.start_seconds, stock.start_seconds], 1))
            both = [Workload(firsttrip), Workload(stock)]
            rows += [*latencies(both), *throughput(both, project), *endurance(both, options.turns)]
    title = f"Beside stock Rasa, whose DIET trained for {options.peer_epochs} epochs"
    print(Table(title, ["Measure", "firsttrip", "Stock Rasa", "Ratio"], rows))


if __name__ == "__main__":
    main()
