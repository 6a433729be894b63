"""The guides, typed into a terminal from top to bottom. That for Rasa developers is followed in tests/actions."""

import os
import re
import shlex
import signal
import sys
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import pexpect
import pytest
import typer
from huggingface_hub.constants import HF_HOME

from firsttrip import paths
from firsttrip.cli.main import app
from firsttrip.runtime.launcher import free_port
from tests import manual
from tests.components.conftest import DIRECT
from tests.test_manual import PAGES, prose

CHAT_PROMPT = "\x1b[?2004h"
DRIVERS_LINES = ["hello", "austin", "/stop"]


def heed_ctrl_c():
    """A test run that was started in the background ignores it, and so would all that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Reader:
    """Someone at a terminal, with a home folder that is empty but for the caches, which only save time."""

    def __init__(self, folder, cache):
        environment = {name: value for name, value in os.environ.items() if name != "FIRSTTRIP_HOME"}
        environment |= {"HOME": str(folder), "FIRSTTRIP_CACHE": str(cache), "PROMPT_TOOLKIT_NO_CPR": "1"}
        environment |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "TERM": "xterm"}
        environment |= {"PS1": "<status $? in $PWD>", "HF_HOME": HF_HOME}
        self.folder, self.port, self.shown = folder, free_port(), ""
        options = {"env": environment, "cwd": folder, "encoding": "utf-8", "timeout": 600, "dimensions": (50, 900)}
        self.terminal = pexpect.spawn("bash", ["--norc", "--noediting"], preexec_fn=heed_ctrl_c, **options)
        self._answer_until_done("")

    def follow(self, page):
        for language, block in manual.blocks(page):
            for name, text in manual.files_in(block).items():
                manual.add_to(self.folder / name, text)
            for line in block.splitlines() if language == "sh" else ():
                self.type(line)

    def type(self, line):
        line = line.replace("firsttrip serve", f"firsttrip serve --port {self.port}")
        self.terminal.sendline(re.sub(r"^make ", f"make --directory {paths.PROJECT} --old-file install ", line))
        self._answer_until_done(line)

    def _answer_until_done(self, line):
        lines = iter(DRIVERS_LINES)
        while True:
            seen = self.terminal.expect(
                [r"<status (\d+) in (.*?)>", r"Password: |confirmation: ", re.escape(CHAT_PROMPT), "Ready"]
            )
            self.shown += self.terminal.before
            if seen == 0:
                assert self.terminal.match[1] == "0", f"{line}\n{self.shown[-2000:]}"
                self.folder = Path(self.terminal.match[2])
                return
            if seen < 3:
                self.terminal.sendline("a password that is long" if seen == 1 else next(lines))
            elif "firsttrip serve" in line:
                for route in ("/", "/staff"):
                    with suppress(HTTPError), DIRECT.open(f"http://127.0.0.1:{self.port}{route}", timeout=60) as page:
                        self.shown += page.read().decode()
                self.terminal.sendintr()


@pytest.fixture
def reader(tmp_path, home):
    yield (reader := Reader(tmp_path, home))
    reader.terminal.close(force=True)


@pytest.mark.slow
def test_the_guide_for_drivers(reader):
    if not (paths.PROJECT / ".venv").exists():
        pytest.skip("needs the checkout's own .venv: run `make install`")
    reader.follow("docs/conversation.md")
    assert "years old" in reader.shown and re.search(r"all +\| 1 +\| 1\.000", reader.shown)


@pytest.mark.slow
def test_the_guide_for_staff(reader):
    reader.follow("docs/web.md")
    reader.type("firsttrip staff list")
    assert reader.shown.count("</html>") == 2 and '"name": "sam", "role": "admin"' in reader.shown


@pytest.mark.slow
def test_the_guide_for_the_team(reader):
    reader.follow("docs/configuring.md")
    reader.type("firsttrip check")
    assert "years old" in reader.shown and "bank details" in reader.shown and "No mistakes in 15 steps" in reader.shown


@pytest.mark.slow
def test_the_guide_for_analysts(reader):
    reader.follow("docs/experiments.md")
    assert "## Experiment warmth-1" in reader.shown and "Table 1" in reader.shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(paths.PROJECT)))
def test_every_command_that_the_manual_names_has_the_options_that_it_is_given(page):
    typed = [line for language, block in manual.blocks(page) if language == "sh" for line in block.splitlines()]
    for line in [*typed, *re.findall(r"`([^`]+)`", prose(page))]:
        if not line.startswith("firsttrip "):
            continue
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
        while words and words[0].islower() and words[0] != "--help" and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        offered = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("-")} <= offered | {"--help"}, line
