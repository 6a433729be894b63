"""How much memory a process and all its children hold."""

from contextlib import suppress

import psutil


def resident_megabytes(parent: psutil.Process) -> float:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total / 1e6
