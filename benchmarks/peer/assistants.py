"""The two assistants as running servers, each with its tracker in the same PostgreSQL."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil

from benchmarks.sms.twilio_stand_in import request
from firsttrip.cli.launcher import free_port

_JSON = {"Content-Type": "application/json"}


class Assistant(ExitStack):
    """Turns go straight to Rasa's port in both. `start_seconds` runs from the command to the first reply."""

    def __init__(self, arguments: list[object], folder: Path, environment: dict[str, str]) -> None:
        super().__init__()
        started, command = time.monotonic(), [sys.executable, "-m", *map(str, arguments)]
        options: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = psutil.Popen(command, cwd=folder, env=os.environ | environment, **options)
        self.callback(self.process.wait)
        self.callback(self.process.terminate)
        while not self.say(uuid.uuid4().hex, "hi"):
            assert self.process.poll() is None, f"{command} ended"
            time.sleep(0.2)
        self.start_seconds = time.monotonic() - started

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        """Nothing, when the turn failed."""
        raise NotImplementedError


class Stock(Assistant):
    def __init__(self, model: Path, database_url: str) -> None:
        endpoints, port = model.with_name("endpoints.yml"), free_port()
        endpoints.write_text(json.dumps({"tracker_store": {"type": "SQL", "url": database_url}}))
        self._url = f"http://127.0.0.1:{port}"
        options = ["--model", model, "--endpoints", endpoints, "--connector", "rest", "--enable-api"]
        super().__init__(["rasa", "run", *options, "--interface", "127.0.0.1", "--port", port], model.parent, {})

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        return _post(f"{self._url}/webhooks/rest/webhook", {"sender": sender, "message": text})

    def intent(self, text: str) -> str:
        return _post(f"{self._url}/model/parse", {"text": text})["intent"]["name"]


class Firsttrip(Assistant):
    """All of `firsttrip serve`, so the launcher and the gateway count towards its memory and its start."""

    def __init__(self, home: Path, database_url: str) -> None:
        self._url, self._processes = "", home / "processes.json"
        self._processes.unlink(missing_ok=True)
        environment = {"FIRSTTRIP_HOME": str(home), "FIRSTTRIP_DATABASE_URL": database_url}
        super().__init__(["firsttrip", "serve", "--port", free_port()], home, environment)

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        if not self._url and self._processes.exists() and "rasa-1" in (pids := self._processes.read_text()):
            port = psutil.Process(json.loads(pids)["rasa-1"]).cmdline()[-1]
            self._url = f"http://127.0.0.1:{port}/webhooks/gateway/turn"
        return _post(self._url, {"sender": sender, "text": text, "channel": "sms", "metadata": {}}) if self._url else []


def _post(url: str, body: dict[str, Any]) -> Any:
    status, answer = request(url, json.dumps(body).encode(), _JSON)
    return json.loads(answer) if status == 200 else []
