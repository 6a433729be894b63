"""A copy of the Rasa project, to edit."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from firsttrip import paths
from firsttrip.errors import InputError

_ACTIONS = '"""So that `rasa run actions` finds the action."""\n\nfrom firsttrip.actions.onboard import ActionOnboard\n'


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make a project whose steps, facts, wording and questions you can edit."""
    files = [*paths.PROJECT.glob("*.yml"), *paths.DATA.glob("*.yml"), *(paths.DATA / "nlu").glob("*.yml")]
    targets = {folder / file.relative_to(paths.PROJECT): file for file in files}
    if taken := [path for path in (*targets, folder / "actions.py") if path.exists()]:
        raise InputError(f"{taken[0]} is there already, and nothing was written. Name a new folder.")
    for target, file in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    (folder / "actions.py").write_text(_ACTIONS)
    print(f"Edit settings.yml, domain.yml and data/nlu in {folder}, and run `firsttrip shell` there.")
