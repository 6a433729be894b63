"""The commands that make a project and check it."""

import shutil
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from firsttrip import paths
from firsttrip.errors import InputError

_ACTIONS = '"""So that `rasa run actions` finds the action."""\n\nfrom firsttrip.actions.onboard import ActionOnboard\n'
_OF_THE_SHIPPED_FLOW = ("common_questions.yml", "specific_questions.yml", "responses_in_use.yml", "faq.csv")


class Example(str, Enum):
    courier = "courier"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    example: Annotated[
        Example | None, typer.Option(help="Another company, with choices, values and a FAQ table.")
    ] = None,
) -> None:
    """Make a project whose steps, facts, wording and questions you can edit."""
    files = [
        *paths.PROJECT.glob("*.yml"),
        *paths.DATA.glob("*.yml"),
        *(paths.DATA / "nlu").glob("*.yml"),
        paths.DATA / "faq.csv",
    ]
    targets = {
        folder / f.relative_to(paths.PROJECT): f for f in files if not (example and f.name in _OF_THE_SHIPPED_FLOW)
    }
    if example:
        own = paths.PROJECT / "examples" / example.value
        targets |= {folder / file.relative_to(own): file for file in own.rglob("*") if file.is_file()}
    if taken := [path for path in (*targets, folder / "actions.py") if path.exists()]:
        raise InputError(f"{taken[0]} is there already, and nothing was written. Name a new folder.")
    for target, file in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    (folder / "actions.py").write_text(_ACTIONS)
    faq = next(target for target in targets if target.name == "faq.csv").relative_to(folder)
    print(
        f"Edit settings.yml, domain.yml and {faq} in {folder}. Then run `firsttrip check` and `firsttrip shell` there."
    )


def check(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: the project in use.")] = None,
    draw: Annotated[bool, typer.Option("--draw", help="Print the flow as a Mermaid diagram.")] = False,
) -> None:
    """Name every mistake in a project, with its file and line. It trains nothing."""
    from firsttrip.files.progress import console
    from firsttrip.project import check as checks
    from firsttrip.project.drawing import mermaid
    from firsttrip.understanding.faq_index import FaqIndex

    found = checks.check(folder or paths.project())
    mistakes, project = found.mistakes, found.project
    for later, earlier in FaqIndex([*project.faq.values()]).twins() if project and project.faq else ():
        line = earlier.answers[0].place.rpartition(", ")[2]
        mistakes.append(
            f"{later.answers[0].place}: {later.question!r} cannot be told from {earlier.question!r}, on {line}. "
            "Merge the two rows, or reword one question"
        )
    for mistake in mistakes:
        console.print(mistake)
    if draw and project:
        print(mermaid(project.settings))
    if mistakes or not project:
        sys.exit(2)
    console.print(f"No mistakes in {len(project.settings.steps)} steps and {len(project.faq)} FAQ entries.")
