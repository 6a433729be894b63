"""Simulated drivers with planted effects, written to a store as real ones would be."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from firsttrip.clock import now
from firsttrip.experiments.assignment import assign, register, shares
from firsttrip.project.project import Project
from firsttrip.project.settings import Arm, Experiment
from firsttrip.social import Reply, ReplyGenerator
from firsttrip.store.database import Store
from firsttrip.store.whole_records import insert_all

EXPERIMENT = Experiment(
    name="simulated",
    outcome="reply",
    arms={
        "approved": Arm(approved=True),
        "polite": Arm(politeness=0.95, positivity=0.0),
        "cheerful": Arm(politeness=0.5, positivity=0.5),
    },
)
LIFTED_ARM = "polite"

_REPLY_RATE, _TRIP_RATE_OF_REPLIERS, _OPT_OUT_RATE = 0.55, 0.4, 0.03

Rows = Iterator[tuple[str, dict[str, Any]]]


def simulate(store: Store, project: Project, count: int, days: int, lift: float, seed: int) -> None:
    """`lift` is added to the reply rate of one arm, and the rest follows from who replies. Tone is really measured."""
    register(store, EXPERIMENT)
    random, generator, city = np.random.default_rng(seed), ReplyGenerator(), next(iter(project.settings.cities))
    steps = [step.id for step in project.settings.steps if step.kind not in ("approval", "consent")]
    contents = [project.wording(f"{part}_{step}", city) for step in steps for part in ("ask", "help")]
    worded = {name: [_word(generator, content, arm) for content in contents] for name, arm in EXPERIMENT.arms.items()}
    rows = defaultdict(list)
    for number in range(count):
        arm, time = assign(EXPERIMENT, driver_id := f"{seed}-{number}"), now() - timedelta(days=random.uniform(0, days))
        rows["drivers"].append({"id": driver_id, "created_at": time})
        made = [*_first_text(2 * number, arm, time, worded[arm][random.integers(len(contents))], random)]
        if random.random() < _REPLY_RATE + lift * (arm == LIFTED_ARM):
            made += _progress(2 * number + 1, time, steps, random)
        for table, row in made:
            rows[table].append({"driver_id": driver_id, **row})
    with store.transaction() as connection:
        insert_all(connection, rows)


def _word(generator: ReplyGenerator, content: str, arm: Arm) -> Reply:
    if levels := arm.levels:
        return generator.reply(content, levels["politeness"], levels["positivity"])
    return generator.approved(content)


def _first_text(key: int, arm: str, time: datetime, reply: Reply, random: np.random.Generator) -> Rows:
    left_at = time + timedelta(days=random.uniform(1, 7)) if random.random() < _OPT_OUT_RATE else None
    exposure = {"experiment": EXPERIMENT.name, "arm": arm, "shares": shares(EXPERIMENT)}
    yield "exposures", {**exposure, "time": time, "opted_out_at": left_at}
    yield "inbox", {"id": key, "key": str(key), "time": time, "text": None, "status": "done"}
    sent = {"kind": "notice", "text": reply.text, "body": reply.text, "status": "delivered"}
    yield (
        "outbox",
        {
            "inbox_id": key,
            **sent,
            "due_at": time,
            "sent_at": time,
            "arm": arm,
            "politeness": reply.politeness,
            "positivity": reply.positivity,
        },
    )


def _progress(key: int, start: datetime, steps: list[str], random: np.random.Generator) -> Rows:
    time = start + timedelta(hours=random.uniform(0.1, 23))
    yield "inbox", {"id": key, "key": str(key), "time": time, "text": "(simulated)", "status": "done"}
    drives = random.random() < _TRIP_RATE_OF_REPLIERS
    for step in steps[: len(steps) if drives else random.integers(len(steps))]:
        yield "answers", {"step": step, "value": "yes", "time": time, "question": "", "text": "(simulated)"}
    if drives:
        yield "verifications", {"step": "first_trip", "accepted": True, "time": time + timedelta(days=5), "reason": ""}
