"""The error for a pretrained model that cannot be had."""

from collections.abc import Iterator
from contextlib import contextmanager

from firsttrip.errors import InputError
from firsttrip.remedies import advised

_NAME_ANOTHER = "Name a model's folder, or a model on a hub that this machine can reach."


@contextmanager
def loading(base: str, remedy: str = _NAME_ANOTHER) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]  # the library goes on to list every architecture that it has
        raise InputError(advised(f"Could not load the model {base}: {cause}", remedy)) from error
