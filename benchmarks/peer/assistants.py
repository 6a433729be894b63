"""The two assistants as running servers, each with its tracker in the same PostgreSQL."""

import json
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil

from benchmarks.sms.deployment import Deployment
from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip import paths
from firsttrip.runtime.launcher import free_port

_JSON = {"Content-Type": "application/json"}


class Assistant(ExitStack):
    """Turns go straight to Rasa's port in both. `start_seconds` runs from the command to the first reply."""

    process: psutil.Process
    start_seconds: float

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        """Nothing, when the turn failed."""
        raise NotImplementedError


class Stock(Assistant):
    def __init__(self, model: Path, database_url: str) -> None:
        super().__init__()
        endpoints, port = model.with_name("endpoints.yml"), free_port()
        endpoints.write_text(json.dumps({"tracker_store": {"type": "SQL", "url": database_url}}))
        self._url = f"http://127.0.0.1:{port}"
        options = ["--model", model, "--endpoints", endpoints, "--connector", "rest", "--enable-api"]
        command = [sys.executable, "-m", "rasa", "run", *options, "--interface", "127.0.0.1", "--port", port]
        started, silent = time.monotonic(), subprocess.DEVNULL
        server = subprocess.Popen([*map(str, command)], cwd=model.parent, stdout=silent, stderr=silent)
        self.callback(server.wait)
        self.callback(server.terminate)
        self.process = psutil.Process(server.pid)
        wait_for(lambda: self.say(uuid.uuid4().hex, "hi"), 300)
        self.start_seconds = time.monotonic() - started

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        return _post(f"{self._url}/webhooks/rest/webhook", {"sender": sender, "message": text})


class Firsttrip(Assistant):
    """All of `firsttrip serve` with SMS on, so the launcher and the gateway count towards its memory and its start."""

    def __init__(self, folder: Path, database_url: str) -> None:
        super().__init__()
        deployment = self._deployment = self.enter_context(Deployment(folder, paths.home() / "rasa-models", False))
        deployment.use_database(database_url)
        started = time.monotonic()
        deployment.start()
        self.exchange_texts({"+15125550101": "hi"})
        self.start_seconds = time.monotonic() - started
        self.process = psutil.Process(deployment.process.pid)
        port = psutil.Process(deployment.pids()["rasa-1"]).cmdline()[-1]
        self._url = f"http://127.0.0.1:{port}/webhooks/gateway/turn"

    def say(self, sender: str, text: str) -> list[dict[str, Any]]:
        return _post(self._url, {"sender": sender, "text": text, "channel": "sms", "metadata": {}})

    def exchange_texts(self, texts: dict[str, str]) -> None:
        """Each number's text goes through the gateway, and each reply reaches the stand-in for Twilio."""
        twilio = self._deployment.twilio
        expected = self._count_sent() + len(texts)
        with ThreadPoolExecutor(len(texts)) as pool:
            assert set(pool.map(lambda phone: twilio.deliver(twilio.receive(phone, texts[phone])), texts)) == {200}
        wait_for(lambda: self._count_sent() == expected, pause=0.05)

    def _count_sent(self) -> int:
        return self._deployment.sql("SELECT count(*) FROM outbox WHERE status = 'sent'")[0][0]


def _post(url: str, body: dict[str, Any]) -> Any:
    status, answer = request(url, json.dumps(body).encode(), _JSON)
    return json.loads(answer) if status == 200 else []
