"""`firsttrip serve` on a copy of the project, with the stand-in for Twilio before it."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import text

from benchmarks.sms.servers import Postgres, Redis, wait_for
from benchmarks.sms.twilio_stand_in import StandIn, request
from firsttrip import paths
from firsttrip.files.yaml_files import read_yaml
from firsttrip.runtime.launcher import free_port
from firsttrip.store.database import Store

API_TOKEN, STAFF_TOKEN = "stand-in-api-token", "stand-in-staff-token"


class Deployment(ExitStack):
    """On SQLite, or on PostgreSQL and Redis with two replicas. Rasa's trained model is shared through `models`."""

    def __init__(
        self, folder: Path, models: Path, postgres: bool, settings: dict[str, Any] | None = None, **sms: Any
    ) -> None:
        super().__init__()
        self.home, self._port = folder / "home", free_port()
        self.url, self._replicas = f"http://127.0.0.1:{self._port}", 2 if postgres else 1
        self.twilio = self.enter_context(StandIn(self.url, "https://drivers.example.com"))
        self.callback(self.twilio.shutdown)
        self.home.mkdir()
        models.mkdir(parents=True, exist_ok=True)
        (self.home / "rasa-models").symlink_to(models)
        (wordings := models.with_name("wordings")).mkdir(exist_ok=True)
        (self.home / "wordings").symlink_to(wordings)
        self.environment = os.environ | self.twilio.environment
        self.environment |= {"FIRSTTRIP_HOME": str(self.home), "FIRSTTRIP_API_TOKEN": API_TOKEN}
        self.environment["FIRSTTRIP_STAFF_TOKEN"] = STAFF_TOKEN
        self.project = _copy_project(folder / "project", settings or {}, sms)
        self.environment["FIRSTTRIP_PROJECT"] = str(self.project)
        if postgres:
            self.postgres = self.enter_context(closing(Postgres()))
            self.environment["FIRSTTRIP_REDIS_URL"] = self.enter_context(closing(Redis())).url
        self.use_database(self.postgres.url if postgres else f"sqlite:///{self.home / 'firsttrip.db'}")

    def use_database(self, url: str) -> None:
        self.environment["FIRSTTRIP_DATABASE_URL"], self.store = url, Store(url)

    def start(self) -> None:
        command = ["serve", "--port", str(self._port), "--replicas", str(self._replicas)]
        self.process = subprocess.Popen([sys.executable, "-m", "firsttrip", *command], env=self.environment)
        self.callback(self.process.wait)
        self.callback(self.process.terminate)
        self.wait_until_healthy()

    def wait_until_healthy(self) -> None:
        wait_for(lambda: self.process.poll() is not None or request(f"{self.url}/health")[0] == 200, 400)
        assert self.process.returncode is None, "firsttrip serve ended"

    def pids(self) -> dict[str, int]:
        return json.loads((self.home / "processes.json").read_text())

    def kill(self, name: str) -> None:
        os.kill(self.pids()[name], signal.SIGKILL)

    @contextmanager
    def full_disk(self) -> Iterator[None]:
        """No process of ours can write to a file meanwhile."""
        pids, unlimited = self.pids().values(), resource.RLIM_INFINITY

        def limit_files_to(size: int) -> None:
            for pid in pids:
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, unlimited))

        limit_files_to(0)
        try:
            yield
        finally:
            limit_files_to(unlimited)

    def health(self) -> tuple[int, Any]:
        status, body = request(f"{self.url}/health")
        return status, json.loads(body)

    def api(self, path: str, body: object = None, token: str = API_TOKEN) -> tuple[int, Any]:
        data = None if body is None else json.dumps(body).encode()
        status, answer = request(f"{self.url}/api{path}", data, {"Authorization": f"Bearer {token}"})
        return status, json.loads(answer)

    def sql(self, statement: str, **values: object) -> list[Any]:
        with self.store.reading() if statement.startswith("SELECT") else self.store.transaction() as connection:
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else []


def _copy_project(folder: Path, changes: dict[str, Any], sms: dict[str, Any]) -> Path:
    shutil.copytree(paths.DATA, folder / "data")
    for file in paths.PROJECT.glob("*.yml"):
        shutil.copy(file, folder)
    settings = read_yaml(folder / "settings.yml") | changes
    settings["sms"] |= {"per_second": 100, "quiet_hours": None, "settle_after_seconds": 2, "gather_seconds": 0, **sms}
    (folder / "settings.yml").write_text(json.dumps(settings))
    return folder
