import errno
import os
import sqlite3

import psycopg2
import pytest
from sqlalchemy.exc import OperationalError

from firsttrip.cli import main


@pytest.fixture
def ending(monkeypatch, capsys):
    """The exit status and the message of a command that raises the error."""

    def run(error):
        def app():
            raise error

        monkeypatch.setattr(main, "app", app)
        monkeypatch.setenv("TF_CPP_MIN_LOG_LEVEL", "2")
        with pytest.raises(SystemExit) as ended:
            main.main()
        return ended.value.code, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("number", "status", "remedy"),
    [
        (errno.EACCES, 2, "FIRSTTRIP_HOME"),
        (errno.ENOSPC, 2, "Free some room"),
        (errno.ENOENT, 1, "Correct the path"),
        (errno.EADDRINUSE, 1, "--port"),
        (errno.EIO, 1, "firsttrip doctor"),
    ],
)
def test_an_error_of_the_system_keeps_its_words_and_says_what_to_do(ending, number, status, remedy):
    code, message = ending(error := OSError(number, os.strerror(number), "out.csv"))
    assert (code, message.startswith(f"Error: {error}. "), remedy in message) == (status, True, True)


@pytest.mark.parametrize(
    ("cause", "remedy"),
    [
        (psycopg2.OperationalError("Connection refused\n"), "See that PostgreSQL runs"),
        (sqlite3.OperationalError("database is locked"), "run the command again"),
        (sqlite3.OperationalError("database disk image is malformed"), "firsttrip restore"),
        (sqlite3.OperationalError("database or disk is full"), "has room"),
    ],
)
def test_an_error_of_the_database_says_what_to_do_without_its_statement(ending, cause, remedy):
    code, message = ending(OperationalError("SELECT 1", {}, cause))
    assert message.startswith(f"Error: Cannot use the database: {str(cause).strip()}. ")
    assert (code, remedy in message, "SELECT" in message) == (2, True, False)
