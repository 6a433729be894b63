"""The desk's queue, search and funnel with ten times the simulated drivers, of whom one in twenty waits for staff.

python -m benchmarks.desk_scale [--postgres]
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from datetime import timedelta
from statistics import median
from typing import Any

from benchmarks.sms.servers import Postgres
from firsttrip.clock import now
from firsttrip.desk import lists
from firsttrip.project.project import Project
from firsttrip.store import Connection, funnel, queue
from firsttrip.store.database import Store
from firsttrip.store.whole_records import insert_all

_NAMES = ("ana", "ben", "chen", "dara", "eli", "femi", "garcia", "haddad", "ito", "jones", "khan", "lopez")


def add_drivers(store: Store, numbers: range, stages: list[str]) -> None:
    chance, rows = random.Random(numbers.start), defaultdict[str, list[dict[str, Any]]](list)
    for number in numbers:
        driver_id, name = f"{chance.getrandbits(128):032x}", " ".join(chance.sample(_NAMES, 2))
        since = now() - timedelta(hours=chance.uniform(0, 500))
        problem = chance.choice(["person", "photo", "approval", "taken over"]) if number % 20 == 0 else None
        driver = {"id": driver_id, "created_at": since, "city": "austin", "stage_since": since}
        driver |= {"stage": "approval" if problem == "approval" else chance.choice(stages)}
        driver |= {
            "person_requested_at": since if problem == "person" else None,
            "handed_over": problem == "taken over",
        }
        rows["drivers"].append(driver)
        rows["contacts"].append(
            {"driver_id": driver_id, "phone": f"+1512{2_000_000 + number}", "name": name, "search": name}
        )
        rows["photos"].append({"driver_id": driver_id, "url": "", "time": since, "reviewed": problem != "photo"})
        text = {"driver_id": driver_id, "time": since, "text": "hi", "status": "done"}
        rows["inbox"] += [{**text, "key": f"{number}-{each}"} for each in range(3)]
    with store.transaction() as connection:
        insert_all(connection, rows)
        if connection.dialect.name == "postgresql":  # as autovacuum would have by then
            connection.exec_driver_sql("ANALYZE")


def milliseconds(store: Store, read: Callable[[Connection], object]) -> float:
    times = []
    for _ in range(11):
        started = time.perf_counter()
        with store.reading() as connection:
            read(connection)
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    settings = Project.load().settings
    stages = [step.id for step in settings.steps if step.kind != "approval"]
    reads: dict[str, Callable[[Connection], object]] = {
        "Queue": lambda connection: lists.waiting(connection, settings, queue.Filters(), 0),
        "Search by name": lambda connection: lists.matching(connection, settings, "Garcia Ana", 0),
        "Search by number": lambda connection: lists.matching(connection, settings, "512", 0),
        "Funnel": lambda connection: funnel.funnel(connection, settings),
    }
    with ExitStack() as stack:
        folder, wants_postgres = stack.enter_context(tempfile.TemporaryDirectory()), parser.parse_args().postgres
        store = Store(stack.enter_context(closing(Postgres())).url if wants_postgres else f"sqlite:///{folder}/db")
        measured = []
        for numbers in (range(10_000), range(10_000, 100_000)):
            add_drivers(store, numbers, stages)
            measured.append({name: milliseconds(store, read) for name, read in reads.items()})
    for name, many in measured[1].items():
        print(f"{name}: {many:.0f} ms with 100,000 drivers, {many / measured[0][name]:.1f} times that with 10,000")


if __name__ == "__main__":
    main()
