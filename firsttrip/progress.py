"""Progress and warnings, always on standard error."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track as _track

Item = TypeVar("Item")

console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar while the items are consumed, when a person is watching."""
    return _track(items, description, total, console=console, transient=True, disable=not console.is_terminal)
