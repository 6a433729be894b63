"""A bot made by `rasa init`, with two entries in config.yml and one in endpoints.yml."""

import json
import os
import subprocess
import sys

import pytest
from rasa.cli.scaffold import create_initial_project

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip.cli.launcher import free_port

# Rasa's own, less the parts that only take time to train.
CONFIG = """
recipe: default.v1
assistant_id: moodbot
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: firsttrip.components.QuestionDetector
  - name: firsttrip.components.AnswerInterpreter
policies:
  - name: MemoizationPolicy
  - name: RulePolicy
"""


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    folder, nlg_port, port = tmp_path_factory.mktemp("bot"), free_port(), free_port()
    create_initial_project(str(folder))
    (folder / "config.yml").write_text(CONFIG)
    with (folder / "endpoints.yml").open("a") as endpoints:
        endpoints.write(f"\nnlg:\n  url: http://127.0.0.1:{nlg_port}/nlg\n")
    environment = os.environ | {"FIRSTTRIP_HOME": str(folder / "home"), "PYTHONPROFILEIMPORTTIME": "1"}

    def start(*arguments):
        log = (folder / "imports.log").open("a")
        return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=folder, env=environment, stderr=log)

    assert start("rasa", "train").wait() == 0
    processes = [start("firsttrip", "nlg", "--port", nlg_port), start("rasa", "run", "-i", "127.0.0.1", "-p", port)]

    def say(sender, text):
        body = json.dumps({"sender": sender, "message": text}).encode()
        return json.loads(request(f"http://127.0.0.1:{port}/webhooks/rest/webhook", body)[1] or "[]")

    try:
        wait_for(lambda: say("first", "hello"), 200)
        yield say, folder
    finally:
        for process in processes:
            process.terminate()
            process.wait()


@pytest.mark.parametrize(("answer", "reply"), [("it made my day", "carry on"), ("i feel just as bad", "bye")])
def test_it_gains_indirect_answers_and_social_wording(bot, answer, reply):
    say, _ = bot
    say(answer, "hello")
    cheer, picture, question = say(answer, "I am sad")
    assert "image" in picture
    assert "did that help you?" in question["text"].lower()
    assert (cheer["text"], question["text"]) != ("Here is something to cheer you up:", "Did that help you?")
    assert reply in say(answer, answer)[0]["text"].lower()


def test_no_onboarding_code_or_database_is_involved(bot):
    _, folder = bot
    imports = (folder / "imports.log").read_text()
    assert "firsttrip.yesno" in imports and "firsttrip.nlg.server" in imports
    assert "firsttrip.onboarding" not in imports
    assert not (folder / "home").exists()
