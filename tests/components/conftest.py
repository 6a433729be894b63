"""A running Rasa with the real models. Its NLG requests pass through a relay that can be made to fail."""

import json
import threading
import time
import urllib.request
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from firsttrip.project.project import Project
from firsttrip.runtime.launcher import Launcher, free_port
from firsttrip.store.database import Store

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
ANSWERS = {
    "city": "austin",
    "age": "im 34",
    "experience": "been driving since i was 16",
    "consent": "I agree",
    "license": "sent it this morning",
    "registration": "yep",
    "insurance": "no problem, sent it monday",
    "inspection": "passed last week",
    "profile_photo": "did that already",
    "city_test": "aced it",
}


def post(url, body):
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    with DIRECT.open(request, timeout=60) as response:
        return response.read()


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(json.loads(body))
        fault = self.server.fault
        if fault == "down":
            return
        if fault == "slow":
            time.sleep(30)
        answer = fault if isinstance(fault, bytes) else post(self.server.target, body)
        with suppress(OSError):
            self.send_response(500 if fault == "error" else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answer)

    def log_message(self, *_):
        pass


class Driver:
    """A simulated driver."""

    def __init__(self, url):
        self.url, self.id = url, uuid.uuid4().hex

    def say(self, text, **metadata):
        body = json.dumps({"sender": self.id, "message": text, "metadata": metadata}).encode()
        return " ".join(reply["text"] for reply in json.loads(post(f"{self.url}/webhooks/rest/webhook", body))).lower()

    def reach(self, question):
        reply = self.say("hi")
        while (asked := self.record.open_question) != question:
            reply = self.say(ANSWERS[asked])
            assert self.record.open_question != asked, reply
        return reply

    @property
    def record(self):
        return Store().driver(self.id)

    @property
    def answers(self):
        return {answer.step: answer.value for answer in self.record.answers}

    @property
    def tracker(self):
        with DIRECT.open(f"{self.url}/conversations/{self.id}/tracker") as response:
            return json.load(response)


@pytest.fixture(scope="package")
def launcher():
    with Launcher(Project.load()) as launcher:
        yield launcher


@pytest.fixture(scope="package")
def relay(launcher):
    port = free_port()
    nlg = launcher.start("test-nlg", "firsttrip", "nlg", "--port", port)
    launcher.wait_until_healthy("test-nlg", nlg, f"http://127.0.0.1:{port}/health")
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.target, server.fault, server.requests = f"http://127.0.0.1:{port}/nlg", None, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def rasa(launcher, relay):
    endpoints = launcher.start_helpers(f"http://127.0.0.1:{relay.server_port}/nlg")
    port = free_port()
    process = launcher.start("test-rasa", "rasa", "run", "--enable-api", *launcher.rasa_arguments(port, endpoints))
    launcher.wait_until_healthy("test-rasa", process, f"http://127.0.0.1:{port}/status")
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def driver(rasa):
    return Driver(rasa)
