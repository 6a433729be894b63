"""Files that are whole or absent, and whether there is room for one."""

import os
import uuid
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.stem}-{uuid.uuid4().hex[:8]}.partial")  # another process may be writing it too
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_problem(folder: Path) -> str | None:
    """Why a file cannot be written there, in the system's words."""
    probe = folder / f"probe-{uuid.uuid4().hex}"
    try:
        write_whole(probe, bytes(16_384))
        probe.unlink()
    except OSError as error:
        return error.strerror or str(error)
    return None
