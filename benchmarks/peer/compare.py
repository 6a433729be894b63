"""firsttrip beside stock Rasa, in one run, with simulated drivers whose messages do not repeat.

python -m benchmarks.peer.compare [--peer-epochs 100] [--turns 10000]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.memory import resident_megabytes
from benchmarks.peer import stock_project
from benchmarks.peer.assistants import Assistant, Firsttrip, Stock
from benchmarks.sms.servers import Postgres
from firsttrip import paths
from firsttrip.cli.launcher import Launcher
from firsttrip.markdown_table import Table
from firsttrip.onboarding.project import Project
from firsttrip.yesno import AnswerInterpreter
from firsttrip.yesno.pairs import held_out, written_for_training

_OPENING = ["hi", "austin", "im 34", "10 years", "I agree"]
_AT_ONCE, _TURNS_EACH = 20, 20


class Workload:
    """A driver goes through a fixed opening, and then sends texts that nobody else does."""

    def __init__(self, assistant: Assistant) -> None:
        texts = sorted({pair.answer for pair in written_for_training()})
        random.Random(0).shuffle(texts)
        self._assistant, self._texts = assistant, iter(texts)
        self.replies: list[list[dict[str, Any]]] = []

    def converse(self, turns: int) -> list[float]:
        """Each turn's milliseconds. The opening repeats between drivers, so no figure of latency uses it."""
        sender, times = uuid.uuid4().hex, []
        for turn in range(turns):
            text, started = _OPENING[turn] if turn < len(_OPENING) else next(self._texts), time.perf_counter()
            self.replies.append(self._assistant.say(sender, text))
            times.append(1000 * (time.perf_counter() - started))
        return times

    def crowd(self) -> float:
        """Turns a second."""
        started = time.monotonic()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            list(pool.map(self.converse, [_TURNS_EACH] * _AT_ONCE))
        return _AT_ONCE * _TURNS_EACH / (time.monotonic() - started)


def measure(assistant: Assistant, long_turns: int, all_turns: int) -> dict[str, float]:
    work = Workload(assistant)
    early = median(time for _ in range(20) for time in work.converse(10)[len(_OPENING) :])
    long = work.converse(long_turns + 10)
    figures = {"early": early, "at 200": median(long[190:210]), "last": median(long[-20:])}
    before = len(work.replies)
    figures["rate"] = work.crowd()
    parts = [part for replies in work.replies[before:] for part in replies]
    fixed = ("utter_disclosure", "utter_ask_consent", "utter_clarify_consent", "utter_how_to_stop")
    sources = [part["wording"]["source"] for part in parts if "wording" in part and part["response"] not in fixed]
    figures["worded"] = sources.count("model") / max(len(sources), 1)
    figures["first memory"] = figures["memory"] = resident_megabytes(assistant.process)
    while len(work.replies) < all_turns:
        work.crowd()
        figures["memory"] = resident_megabytes(assistant.process)
        print(f"{len(work.replies):,} turns: {figures['memory']:.0f} MB", file=sys.stderr)
    failed = sum(not replies for replies in work.replies)
    return figures | {"start": assistant.start_seconds, "failed": failed, "turns": len(work.replies)}


def process_seconds(*arguments: object) -> float:
    def once() -> float:
        started = time.monotonic()
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
        return time.monotonic() - started

    return median(once() for _ in range(3))


def rows(ours: dict[str, float], peer: dict[str, float]) -> Iterator[list[object]]:
    for key, title in {
        "wrong": "Wrong readings of the 1,000 test answers",
        "early": "Median of turns 6 to 10, ms",
        "at 200": "Median turn around turn 200, ms",
        "rate": f"Turns a second, {_AT_ONCE} drivers at once",
        "start": "Start to first reply, s",
        "memory": "Memory of all processes at the end, MB",
        "row": "`interpret` on one row, against importing Rasa's agent, s",
    }.items():
        yield [title, f"{ours[key]:.4g}", f"{peer[key]:.4g}", f"{ours[key] / peer[key]:.2f}"]
    yield ["Median around turn 500 over that of turns 6 to 10", f"{ours['last'] / ours['early']:.2f}", "", ""]
    yield ["Failed turns", *(f"{each['failed']} of {each['turns']:,}" for each in (ours, peer)), ""]
    yield ["Texts worded by the model under load, of those that may be", f"{ours['worded']:.1%}", "", ""]
    yield ["Memory after the first 1,100 turns, MB", f"{ours['first memory']:.0f}", "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-epochs", type=int, default=100, help="DIET's epochs")
    parser.add_argument("--turns", type=int, default=10_000, help="how many turns firsttrip's memory is watched over")
    options, pairs, interpreter = parser.parse_args(), held_out("test"), AnswerInterpreter()
    model = stock_project.train(paths.home() / "peer", options.peer_epochs)
    with Launcher(Project.load(paths.PROJECT)) as launcher:
        launcher.train()
    with closing(Postgres()) as postgres, tempfile.TemporaryDirectory() as folder:
        with Stock(model, postgres.url) as stock:
            peer = measure(stock, 200, 0)
            # Any intent but affirm and deny leaves the question open, as middle does.
            labels = {intent: label for label, intent in stock_project.INTENT_OF.items()}
            peer["wrong"] = sum(labels.get(stock.intent(pair.answer), "middle") != pair.label for pair in pairs)
        (home := Path(folder)).joinpath("rasa-models").symlink_to(paths.home() / "rasa-models")
        with Firsttrip(home, postgres.url) as firsttrip:
            ours = measure(firsttrip, 500, options.turns)
        ours["wrong"] = sum(interpreter.interpret(pair.question, pair.answer).label != pair.label for pair in pairs)
        (home / "row.csv").write_text("question,answer\nHad your car inspected?,going tomorrow\n")
        ours["row"] = process_seconds("-m", "firsttrip", "interpret", home / "row.csv")
        peer["row"] = process_seconds("-c", "from rasa.core.agent import Agent")
    title = f"Beside stock Rasa, whose DIET trained for {options.peer_epochs} epochs"
    print(Table(title, ["Measure", "firsttrip", "Stock Rasa", "Ratio"], list(rows(ours, peer))))


if __name__ == "__main__":
    main()
