"""Train when the project has changed, start the servers that Rasa needs, and stop them all again."""

import ctypes
import fcntl
import hashlib
import json
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.progress import console
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.project import Project

_LONGEST_START = 300  # seconds
_QUIET = {
    "RASA_TELEMETRY_ENABLED": "false",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "PYTHONWARNINGS": "ignore",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "OPENBLAS_NUM_THREADS": "1",  # more only spin, on cores that the other servers need
    "MALLOC_ARENA_MAX": "2",  # or each thread keeps freed memory of its own
    "TICKET_LOCK_LIFETIME": "15",  # how long a dead replica's lock holds a driver up
}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_healthy(url: str) -> bool:
    try:
        with _DIRECT.open(url, timeout=5):
            return True
    except OSError:
        return False


class Launcher(ExitStack):
    """Leaving it stops every process that it started."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        project.interpreter_settings()  # a wrong one is refused here, and kills no child
        tuned_generator(project)
        self._project, self._home = project, paths.home()
        self._scratch = Path(self.enter_context(tempfile.TemporaryDirectory(dir=self._home)))
        self._environment = os.environ | _QUIET
        self._environment |= {
            "FIRSTTRIP_PROJECT": str(project.folder),
            "FIRSTTRIP_HOME": str(self._home),
            "FIRSTTRIP_CACHE": str(paths.cache()),
            "RASA_CACHE_DIRECTORY": str(self._home / "rasa-cache"),
            "MPLCONFIGDIR": str(self._home / "cache"),
            "TMPDIR": str(self._scratch),
        }
        self.model = paths.cache() / "rasa-models" / f"{fingerprint(project.folder)}.tar.gz"
        for stop in (signal.SIGTERM, signal.SIGHUP):
            self.callback(signal.signal, stop, signal.signal(stop, lambda number, _: sys.exit(128 + number)))

    def start(
        self, name: str, *arguments: object, interactive: bool = False, shares_stdout: bool = False
    ) -> "subprocess.Popen[bytes]":
        """Run a Python module, with its errors and, unless it is interactive, its output in a log."""
        log = self._log(name)
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=self._project.folder,
            env=self._environment | (self._rasa_home() if arguments[0] == "rasa" else {}),
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=None if interactive or shares_stdout else log,
            stderr=log,
            preexec_fn=_die_with_parent if sys.platform == "linux" else None,
        )
        self.callback(self.stop, process)
        return process

    def stop(self, process: "subprocess.Popen[bytes]", patience: float = 5) -> None:
        process.terminate()
        try:
            process.wait(patience)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def wait_until_healthy(self, name: str, process: "subprocess.Popen[bytes]", url: str) -> None:
        deadline = time.monotonic() + _LONGEST_START
        while not is_healthy(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise self._failure(name)
            time.sleep(0.1)

    def start_helpers(self, nlg_url: str | None = None) -> Path:
        """Train, start the action server and, unless one runs at `nlg_url`, the NLG server. Gives their endpoints."""
        action_port, nlg_port = free_port(), free_port()
        actions = self.start("actions", *self.action_arguments(action_port))
        nlg = None if nlg_url else self.start("nlg", "firsttrip", "nlg", "--port", nlg_port)
        self.train()
        with console.status("Starting the action and NLG servers"):
            self.wait_until_healthy("actions", actions, f"http://127.0.0.1:{action_port}/health")
            if nlg:
                self.wait_until_healthy("nlg", nlg, f"http://127.0.0.1:{nlg_port}/health")
        return self.write_endpoints(action_port, nlg_url or f"http://127.0.0.1:{nlg_port}/nlg", {})

    def write_endpoints(self, action_port: int, nlg_url: str, stores: dict[str, Any]) -> Path:
        endpoints = read_yaml(self._project.folder / "endpoints.yml") | stores
        if (endpoints.get("tracker_store") or {}).get("type", "firsttrip.").startswith("firsttrip."):
            endpoints["tracker_store"] = {"type": "firsttrip.components.StoredTrackers"}
        for name, url in (("action_endpoint", f"http://127.0.0.1:{action_port}/webhook"), ("nlg", nlg_url)):
            endpoints[name] = {**(endpoints.get(name) or {}), "url": url}
        (path := self._scratch / f"endpoints-{uuid.uuid4().hex}.yml").write_text(json.dumps(endpoints))
        return path

    def action_arguments(self, port: int) -> list[object]:
        return ["firsttrip.actions.server", port]

    def rasa_arguments(self, port: int, endpoints: Path) -> list[object]:
        return ["--model", self.model, "--endpoints", endpoints, "--interface", "127.0.0.1", "--port", port]

    def run_shell(self, driver: str, endpoints: Path) -> int:
        console.print("Loading the model. This takes about 20 seconds.")
        arguments = [
            *self.rasa_arguments(free_port(), endpoints),
            f"--conversation-id={driver}",
            "--request-timeout",
            60,
        ]
        try:
            status = self.start("rasa", "rasa", "shell", *arguments, interactive=True).wait()
        except KeyboardInterrupt:
            return 0
        if status > 0:
            raise self._failure("rasa")
        return 0

    def train(self) -> None:
        if self.model.exists():  # perhaps in a folder that cannot be written
            return
        self.model.parent.mkdir(parents=True, exist_ok=True)
        with (self.model.parent / "training.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # another launcher may be training the same model
            if not self.model.exists():
                self._train()

    def _train(self) -> None:
        console.print("Training the Rasa model, which takes about a minute. It is kept until the project changes.")
        scratch = self._scratch
        with console.status("Training"):
            status = self.start("train", "rasa", "train", "--out", scratch, "--fixed-model-name", "model").wait()
        if status or not (scratch / "model.tar.gz").exists():
            raise self._failure("train")
        shutil.move(scratch / "model.tar.gz", self.model)

    def _rasa_home(self) -> dict[str, str]:
        """Rasa and Keras write in the user's home, so they get one of their own, and are told what to read there."""
        readable = {"PYTHONUSERBASE": site.getuserbase(), "PGPASSFILE": str(Path.home() / ".pgpass")}
        return {**readable, **self._environment, "HOME": str(self._home / "cache")}

    def _log(self, name: str) -> IO[bytes]:
        (self._home / "logs").mkdir(exist_ok=True)
        return self.enter_context((self._home / "logs" / f"{name}.log").open("ab"))

    def _failure(self, name: str) -> InputError:
        log = self._home / "logs" / f"{name}.log"
        ending = "\n".join(log.read_text(errors="replace").splitlines()[-12:])
        remedy = "Mend what that names, and run the command again. `firsttrip check` finds mistakes in the project."
        return InputError(f"The {name} process failed. The end of {log}:\n{ending}\n{remedy}")


def tuned_generator(project: Project) -> Path | None:
    folder = project.folder / named if (named := os.environ.get("FIRSTTRIP_GENERATOR")) else None
    if folder and not any((folder / name).is_file() for name in ("decoder.onnx", "step.onnx")):  # either format
        raise InputError(f"FIRSTTRIP_GENERATOR: {folder} holds no generator. Name one that `train generator` wrote.")
    return folder


def fingerprint(folder: Path) -> str:
    """Of all that a trained model depends on: the project's files, and the classifier's code."""
    files = [folder / "config.yml", folder / "domain.yml", *(folder / "data").rglob("*.y*ml")]
    files += [Path(paths.__file__).parent / name for name in ("understanding/classifier.py", "training/intents.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def _die_with_parent() -> None:
    """So that a launcher that is killed outright leaves no server holding its port."""
    ctypes.CDLL(None).prctl(1, signal.SIGTERM)  # PR_SET_PDEATHSIG
