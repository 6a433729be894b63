"""A team's own log as dialogues."""

from collections import defaultdict
from datetime import datetime, timezone
from pathlib import Path

import numpy as np

from firsttrip.files.log import read_log
from firsttrip.training.corpora.dialogue import Dialogue, Utterance


def read(path: Path) -> list[Dialogue]:
    """One dialogue to a driver, in order of time."""
    log, turns = read_log(path, optional=()), defaultdict(list)
    for at in np.argsort(log.time, kind="stable"):
        time = datetime.fromtimestamp(log.time[at], timezone.utc)
        turn = Utterance("agent" if log.by_agent[at] else "driver", log.text.names[log.text.codes[at]], time=time)
        turns[log.driver.names[log.driver.codes[at]]].append(turn)
    return [Dialogue(driver, tuple(turns[driver])) for driver in sorted(turns)]
