import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from firsttrip.cli.study import app
from firsttrip.studies import answer_data, best_model, prompts, results
from firsttrip.training.pairs import Pair

MEANINGS = {"all done": "yes", "never": "no", "who knows": "middle"}
DEV, TEST = ([Pair(question, *each) for each in MEANINGS.items()] * 3 for question in ("Dev?", "Test?"))


class StandIn(BaseHTTPRequestHandler):
    """It is right when it is shown examples, and otherwise refuses."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][0]["content"]
        self.server.asked.append(prompt)
        meaning = MEANINGS[prompt.rpartition("B: ")[2].partition("\n")[0]]
        reply = {"choices": [{"message": {"content": f"{meaning.title()}." if "Dev?" in prompt else None}}]}
        self.send_response(200 if self.headers["Authorization"] == "Bearer secret" else 401)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode() if self.path == "/v1/chat/completions" else b"<html>")

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def ask(server, monkeypatch, tmp_path):
    monkeypatch.setattr(answer_data, "held_out", lambda _: ({"Friends": DEV}, {"Friends": TEST}))

    def ask(path="v1", key="secret"):
        address = f"http://127.0.0.1:{server.server_port}/{path}"
        command = f"prompting --address {address} --model m --billions 0.5 --pairs 6 -o {tmp_path} --answers {tmp_path}"
        return CliRunner().invoke(app, command, env={"FIRSTTRIP_PROMPT_KEY": key, "no_proxy": "127.0.0.1"})

    return ask


def test_a_server_is_asked_once_and_set_against_the_best_model(ask, server, tmp_path):
    assert "cannot be judged" in ask().stdout
    best_model.save([best_model.Reading("Friends", pair, "yes") for pair in TEST], tmp_path)
    assert "14.0 times smaller" in ask().stdout
    (table,) = results.load(tmp_path)
    assert table.rows[1:3] == [["m", "0", "500M", "0.000", "6"], ["m", "4", "500M", "1.000", "0"]]
    assert "best trained one. That did not hold" in table.finding and "examples help. That held" in table.finding
    assert [(prompt.count("Dev?"), prompt.count("Test?")) for prompt in server.asked] == [(0, 1)] * 6 + [(4, 1)] * 6


def test_a_server_that_fails_says_what_to_check(ask):
    assert "FIRSTTRIP_PROMPT_KEY" in str(ask(key="wrong").exception)
    assert "OpenAI-compatible" in str(ask(path="elsewhere").exception)


def test_the_examples_show_every_label():
    assert {pair.label for pair in prompts.examples(DEV[:1] * 50 + DEV, 4)} == {"yes", "no", "middle"}


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        (" Yes.", "yes"),
        ("**MIDDLE**", "middle"),
        ("Maybe", "middle"),
        ("It means no", "no"),
        ("Nobody knows", "unread"),
        ("?\nNo", "unread"),
    ],
)
def test_a_reply_is_read(reply, label):
    assert prompts.label(reply) == label
