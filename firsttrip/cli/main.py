"""The `firsttrip` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import errno
import io
import os
import sys
import warnings

import typer

from firsttrip.cli import assistant, drivers, evaluate, experiment, operating, rows, scaffold, staff, study, train
from firsttrip.errors import InputError
from firsttrip.files.progress import console
from firsttrip.remedies import advised, for_os_error

_EXTRAS = {
    **dict.fromkeys(["onnx", "tf2onnx", "transformers"], "train"),
    **dict.fromkeys(["gensim", "linearmodels", "pandas", "pyarrow", "sacrebleu"], "studies"),
    "distributed": "dask",
}

app = typer.Typer(
    help="An assistant that takes new drivers from sign-up to their first job.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    assistant.shell,
    assistant.serve,
    assistant.doctor,
    assistant.nlg,
    scaffold.init,
    scaffold.check,
    assistant.preview,
    operating.prepare,
    operating.backup,
    operating.restore,
):
    app.command()(command)
for row_command in (rows.detect, rows.interpret, rows.score, rows.reply, train.adapt):
    app.command()(row_command)
app.add_typer(drivers.app, name="drivers")
app.add_typer(operating.app, name="webhooks")
app.add_typer(staff.app, name="staff")
app.add_typer(experiment.app, name="experiment")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(study.app, name="study")


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    warnings.simplefilter("ignore", DeprecationWarning)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except InputError as error:
        console.print(f"Error: {error}")
        sys.exit(2)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        console.print(f"Error: this command needs {error.name}. Install firsttrip[{_EXTRAS[error.name]}].")
        sys.exit(2)
    except OSError as error:
        cannot_write = error.errno in (errno.EROFS, errno.EACCES, errno.ENOSPC)
        home = " FIRSTTRIP_HOME sets where firsttrip keeps its own files." if cannot_write else ""
        console.print(f"Error: {advised(error, for_os_error(error))}{home}")
        sys.exit(2 if cannot_write else 1)
    except Exception as error:
        from firsttrip.store import DATABASE_DOWN  # only now, since it is slow to load
        from firsttrip.store.database import with_remedy

        if not isinstance(error, DATABASE_DOWN):
            raise
        console.print(f"Error: Cannot use the database: {with_remedy(error)}")
        sys.exit(2)
