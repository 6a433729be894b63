"""Progress and warnings, always on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")

console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def track(
    items: Iterable[Item], description: str, beside_output: bool = False, total: int | None = None
) -> Iterable[Item]:
    """Show a bar while the items are consumed, when a person is watching."""
    # Results printed to a terminal show progress by themselves, and a bar would be drawn over them.
    hidden = not console.is_terminal or (beside_output and sys.stdout.isatty())
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=description)
