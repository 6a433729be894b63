"""Where the shipped files are, and where state goes."""

import os
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
MODELS = PROJECT / "models"
DATA = PROJECT / "data"


def home() -> Path:
    """The folder of all state, made on first use."""
    folder = Path(os.environ.get("FIRSTTRIP_HOME") or Path.home() / ".firsttrip").expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder
