"""Train when the project has changed, start the servers that Rasa needs, and stop them all again."""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.onboarding.project import Project
from firsttrip.progress import console
from firsttrip.yaml_files import read_yaml

_LONGEST_START = 300  # seconds
_QUIET = {
    "RASA_TELEMETRY_ENABLED": "false",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "PYTHONWARNINGS": "ignore",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "SANIC_HOST": "127.0.0.1",
}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Launcher(ExitStack):
    """Leaving it stops every process that it started."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._home = project, paths.home()
        self._environment = os.environ | _QUIET
        self._environment |= {
            "FIRSTTRIP_PROJECT": str(project.folder),
            "FIRSTTRIP_HOME": str(self._home),
            "RASA_CACHE_DIRECTORY": str(self._home / "rasa-cache"),
        }
        self._endpoints = Path(self.enter_context(tempfile.TemporaryDirectory(dir=self._home))) / "endpoints.yml"
        self.model = self._home / "rasa-models" / f"{_fingerprint(project.folder)}.tar.gz"
        for stop in (signal.SIGTERM, signal.SIGHUP):
            self.callback(signal.signal, stop, signal.signal(stop, lambda number, _: sys.exit(128 + number)))

    def start(self, name: str, *arguments: object, interactive: bool = False) -> "subprocess.Popen[bytes]":
        """Run a Python module, with its errors and, unless it is interactive, its output in a log."""
        log = self._log(name)
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=self._project.folder,
            env=self._environment,
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=None if interactive else log,
            stderr=log,
        )
        self.callback(_stop, process)
        return process

    def wait_until_healthy(self, name: str, process: "subprocess.Popen[bytes]", url: str) -> None:
        deadline = time.monotonic() + _LONGEST_START
        while process.poll() is None and time.monotonic() < deadline:
            try:
                with _DIRECT.open(url, timeout=2):
                    return
            except OSError:
                time.sleep(0.1)
        raise self._failure(name)

    def start_helpers(self, nlg_url: str | None = None) -> None:
        """The trained model, the action server, and the NLG server unless one is running at `nlg_url`."""
        action_port, nlg_port = free_port(), free_port()
        actions = self.start("actions", "rasa_sdk", "--actions", "firsttrip.actions", "--port", action_port)
        nlg = None if nlg_url else self.start("nlg", "firsttrip", "nlg", "--port", nlg_port)
        self._train()
        with console.status("Starting the action and NLG servers"):
            self.wait_until_healthy("actions", actions, f"http://127.0.0.1:{action_port}/health")
            if nlg:
                self.wait_until_healthy("nlg", nlg, f"http://127.0.0.1:{nlg_port}/health")
        endpoints = read_yaml(self._project.folder / "endpoints.yml")
        endpoints["action_endpoint"] = {"url": f"http://127.0.0.1:{action_port}/webhook"}
        endpoints["nlg"] = {**endpoints.get("nlg", {}), "url": nlg_url or f"http://127.0.0.1:{nlg_port}/nlg"}
        self._endpoints.write_text(json.dumps(endpoints))

    def rasa_arguments(self, port: int) -> list[object]:
        return ["--model", self.model, "--endpoints", self._endpoints, "--interface", "127.0.0.1", "--port", port]

    def run_shell(self, driver: str) -> int:
        console.print("Loading the model. This takes about 20 seconds.")
        arguments = [*self.rasa_arguments(free_port()), f"--conversation-id={driver}", "--request-timeout", 60]
        try:
            status = self.start("rasa", "rasa", "shell", *arguments, interactive=True).wait()
        except KeyboardInterrupt:
            return 0
        if status > 0:
            raise self._failure("rasa")
        return 0

    def _train(self) -> None:
        if self.model.exists():
            return
        console.print("Training the Rasa model, which takes about a minute. It is kept until the project changes.")
        scratch = self._endpoints.parent
        with console.status("Training"):
            status = self.start("train", "rasa", "train", "--out", scratch, "--fixed-model-name", "model").wait()
        if status or not (scratch / "model.tar.gz").exists():
            raise self._failure("train")
        self.model.parent.mkdir(exist_ok=True)
        shutil.move(scratch / "model.tar.gz", self.model)

    def _log(self, name: str) -> IO[bytes]:
        (self._home / "logs").mkdir(exist_ok=True)
        return self.enter_context((self._home / "logs" / f"{name}.log").open("wb"))

    def _failure(self, name: str) -> InputError:
        log = self._home / "logs" / f"{name}.log"
        ending = "\n".join(log.read_text(errors="replace").splitlines()[-12:])
        return InputError(f"The {name} process failed. The end of {log}:\n{ending}")


def _fingerprint(folder: Path) -> str:
    """Of all that a trained model depends on: the project's files, and the classifier's code."""
    files = [folder / "config.yml", folder / "domain.yml", *(folder / "data").rglob("*.y*ml")]
    files += Path(paths.__file__).with_name("intents").glob("*.py")
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
