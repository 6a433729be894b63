"""`study engagement` from file to table, at a tenth of the paper's scale and then at all of it.

python -m benchmarks.engagement_scale [--messages 4000000]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.memory import resident_megabytes
from benchmarks.simulated_log import agent_texts, simulate


def write_log(path: Path, messages: int) -> None:
    """Over a quarter of all messages are distinct agent texts, which are the costly ones to score."""
    random, count = np.random.default_rng(0), round(messages * 0.67)
    texts = agent_texts(count, random)
    texts = [f"{text} Your case is {at}." if at < 0.26 * messages else text for at, text in enumerate(texts)]
    log = simulate(texts, random.random((count, 2)), count // 8, random).head(messages)
    assert len(log) == messages and log["text"].nunique() >= messages / 4
    log.to_csv(path, index=False)


def measure(folder: Path) -> tuple[float, float]:
    command = [sys.executable, "-m", "firsttrip", "study", "engagement", str(folder / "log.csv"), "-o", str(folder)]
    started, peak = time.monotonic(), 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process))
            time.sleep(0.2)
    assert process.returncode == 0
    return time.monotonic() - started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=4_000_000)
    messages, seconds = parser.parse_args().messages, []
    for size in (messages // 10, messages):
        with tempfile.TemporaryDirectory() as folder:
            write_log(Path(folder) / "log.csv", size)
            taken, peak = measure(Path(folder))
        seconds.append(taken)
        print(f"{size:,} messages: {taken:.0f} s, at most {peak / 1000:.2f} GB in all processes", flush=True)
    print(f"Ten times the messages took {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
