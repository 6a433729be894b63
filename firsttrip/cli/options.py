"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from firsttrip.errors import InputError

Corpora = Annotated[Path, typer.Option(envvar="FIRSTTRIP_CORPORA", help="The folder of public corpora.")]
Model = Annotated[Path | None, typer.Option(help="A model folder, in place of the shipped one.")]
Generator = Annotated[
    Path | None, typer.Option(envvar="FIRSTTRIP_GENERATOR", help="A generator's folder, in place of the shipped one.")
]
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]
Encoder = Annotated[str | None, typer.Option(help="An encoder that transformers can load: a hub name or a folder.")]
Level = Annotated[float | None, typer.Option(min=0, max=1, help="The target, in place of the one in settings.yml.")]

CORPORA = Path("corpora")


def headings(columns: list[str] | None) -> dict[str, str]:
    """What `--column` was given, as the file's heading for each of our names."""
    if unclear := [given for given in columns or [] if "=" not in given]:
        raise InputError(
            f"--column must be our name, = and the file's heading, such as time=sent_at, not {unclear[0]!r}."
        )
    return {name.strip().lower(): heading for name, _, heading in (given.partition("=") for given in columns or [])}
