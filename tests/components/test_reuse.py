"""A bot made by `rasa init`, with two entries in config.yml and one in endpoints.yml."""

import json
import os
import re
import subprocess
import sys

import pytest
from rasa.cli.scaffold import create_initial_project

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request as post
from firsttrip.runtime.launcher import free_port, is_healthy

ENTRIES = "  - name: firsttrip.components.QuestionDetector\n  - name: firsttrip.components.AnswerInterpreter\n"
# The default ones, with less of the training that takes minutes.
POLICIES = "policies: [{name: MemoizationPolicy}, {name: RulePolicy}, {name: TEDPolicy, max_history: 5, epochs: 10}]\n"


def start(folder, *arguments):
    environment = os.environ | {"FIRSTTRIP_HOME": str(folder / "home"), "PYTHONPROFILEIMPORTTIME": "1"}
    with (folder / "imports.log").open("a") as log:
        return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=folder, env=environment, stderr=log)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Rasa writes its default pipeline as comments, which anyone who adds to it has to uncomment."""
    create_initial_project(str(folder := tmp_path_factory.mktemp("bot")))
    before, pipeline, _ = re.split(r"(?ms)^pipeline:(.*?)(?=^policies:)", (folder / "config.yml").read_text())
    own = "".join(re.findall(r"(?m)^# (  .*\n)", pipeline))
    assert "DIETClassifier" in own
    (folder / "config.yml").write_text(f"{before}pipeline:\n{own}{ENTRIES}{POLICIES}")
    assert start(folder, "rasa", "train").wait() == 0
    return folder


@pytest.fixture(scope="module", params=["type: firsttrip.components.SocialNlg", ""], ids=["our client", "Rasa's"])
def say(folder, request):
    nlg_port, port = free_port(), free_port()
    (folder / "endpoints.yml").write_text(f"nlg:\n  {request.param}\n  url: http://127.0.0.1:{nlg_port}/nlg\n")
    processes = [
        start(folder, "firsttrip", "nlg", "--port", nlg_port),
        start(folder, "rasa", "run", "-i", "127.0.0.1", "-p", port),
    ]

    def say(sender, text):
        body = json.dumps({"sender": sender, "message": text}).encode()
        return json.loads(post(f"http://127.0.0.1:{port}/webhooks/rest/webhook", body)[1] or "[]")

    try:
        wait_for(lambda: is_healthy(f"http://127.0.0.1:{nlg_port}/health") and say("first", "hello"), 200)
        yield say
    finally:
        for process in processes:
            process.terminate()
            process.wait()


@pytest.mark.parametrize(("answer", "reply"), [("it made my day", "carry on"), ("i feel just as bad", "bye")])
def test_it_gains_indirect_answers_and_social_wording(say, answer, reply):
    say(answer, "hello")
    cheer, picture, question = say(answer, "I am sad")
    assert "image" in picture
    assert "did that help you?" in question["text"].lower()
    assert (cheer["text"], question["text"]) != ("Here is something to cheer you up:", "Did that help you?")
    assert reply in say(answer, answer)[0]["text"].lower()


def test_no_onboarding_code_or_database_is_involved(say, folder):
    imports = (folder / "imports.log").read_text()
    assert "firsttrip.yesno" in imports and "firsttrip.nlg.server" in imports
    assert "firsttrip.dialogue" not in imports and "firsttrip.store" not in imports
    assert {path.name for path in (folder / "home").iterdir()} <= {"wordings"}


def test_one_of_the_bots_own_examples_keeps_its_intent(say):
    for text in ("hello", "I am sad"):
        say("own", text)
    assert "a bot, powered by rasa" in say("own", "am I talking to a bot")[0]["text"].lower()
