"""A wheel, installed outside the checkout without its extras, and a project made and edited there."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import jwt
import pytest

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip import paths
from firsttrip.runtime.launcher import free_port

STEP = "  - {id: bank, kind: task, name: bank details, mentions: [bank]}\n  - id: age\n"
RESPONSES = """
  utter_ask_bank: [{text: "Have you added your bank details?"}]
  utter_help_bank: [{text: "Add them in the app under Payments."}]
  utter_faq_pets: [{text: "Service animals must be allowed to ride."}]
"""
EXAMPLES = ["do i have to take dogs", "are pets allowed", "can riders bring animals", "what about service animals"]
EXAMPLES += ["must i accept a rider's dog", "can i refuse a cat", "whats the pet policy", "do riders bring their pets"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    if not (uv := shutil.which("uv") or shutil.which(paths.PROJECT / ".venv-tools/bin/uv")):
        pytest.skip("needs uv")
    folder = tmp_path_factory.mktemp("installed")
    # From a copy, since a build leaves files behind.
    shutil.copytree(
        paths.PROJECT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "results", "*.egg-info")
    )
    subprocess.run(
        [uv, "build", "-q", "--wheel", "-o", folder, "--python", sys.executable, folder / "source"], check=True
    )
    shutil.rmtree(folder / "source")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder / "venv"], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", folder / "venv", *folder.glob("*.whl")], check=True)
    return folder


class Chat:
    def __init__(self, url):
        self.url, self.headers = url, {}

    def open(self, **session):
        self.headers = {"Authorization": f"Bearer {self.call('/chat/session', {'link': None} | session)['token']}"}
        return self.call("/chat/state")

    def call(self, path, body=None, headers=None):
        return json.loads(request(self.url + path, body and json.dumps(body).encode(), headers or self.headers)[1])

    def say(self, text):
        self.call("/chat/messages", {"id": uuid.uuid4().hex, "text": text})
        messages = wait_for(lambda: not (state := self.call("/chat/state"))["typing"] and state["messages"])
        return messages[-1]["text"].lower()


@contextmanager
def serving(firsttrip, project, environment):
    chat = Chat(f"http://127.0.0.1:{(port := free_port())}")
    with subprocess.Popen([firsttrip, "serve", "--port", str(port)], cwd=project, env=environment) as server:
        try:
            wait_for(lambda: server.poll() is not None or request(f"{chat.url}/health")[0] == 200, 500)
            yield chat
        finally:
            server.terminate()


def files_in(*folders):
    return {file for folder in folders for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"}


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_step_and_a_question_are_added_in_yaml_and_only_the_home_is_written(installed):
    firsttrip, project, user = installed / "venv/bin/firsttrip", installed / "project", installed / "user"
    user.mkdir()
    subprocess.run([firsttrip, "init", project], check=True, cwd=user)
    edit(project / "settings.yml", "  - id: age\n", STEP)
    edit(project / "domain.yml", "responses:\n", f"responses:{RESPONSES}")
    edit(project / "domain.yml", "intents:\n", "intents:\n  - faq_pets\n")
    examples = "".join(f"      - {example}\n" for example in EXAMPLES)
    (project / "data/nlu/pets.yml").write_text(f"nlu:\n  - intent: faq_pets\n    examples: |\n{examples}")
    before = files_in(installed / "venv", project, user)
    environment = os.environ | {"FIRSTTRIP_HOME": str(installed / "home"), "HOME": str(user), "TMPDIR": str(user)}
    with serving(firsttrip, project, environment) as chat:
        assert [request(chat.url + path)[0] for path in ("/", "/static/chat.js", "/staff")] == [200, 200, 404]
        chat.open()
        chat.say("hi")
        assert chat.say("denver").endswith("added your bank details?")
        assert "service animals must be allowed" in chat.say("can riders bring a pet")
        assert "under payments" in chat.say("doing it tonight")
    assert files_in(installed / "venv", project, user) == before


def test_the_courier_example_is_played_through_by_a_signed_in_visitor(installed):
    firsttrip, project, secret = installed / "venv/bin/firsttrip", installed / "courier", "s" * 32
    subprocess.run([firsttrip, "init", "--example", "courier", project], check=True)
    secrets = {"FIRSTTRIP_VISITOR_SECRET": secret, "FIRSTTRIP_API_TOKEN": secret}
    environment = os.environ | secrets | {"FIRSTTRIP_HOME": str(installed / "courier-home")}

    def token(key=secret, seconds=600):
        return jwt.encode({"sub": "user-7", "exp": int(time.time()) + seconds}, key)

    with serving(firsttrip, project, environment) as chat:
        chat.open(visitor=token())
        assert "larkspur" in chat.say("hi")
        assert chat.say("yes").endswith("car, scooter or bike?")
        assert chat.call("/chat/state")["quick_replies"] == ["Car", "Scooter", "Bike"]
        assert chat.say("my moped").endswith("license?")
        assert "every friday" in chat.say("when do i get paid?")
        for text in ("yes", "yes", "march 30 2060", "about 20", "kim@example.com", "skip"):
            chat.say(text)
        assert "team's approval" in chat.say("yes")
        assert [len(chat.open(visitor=wrong)["messages"]) for wrong in (token("x" * 32), token(seconds=-600))] == [0, 0]
        assert chat.open(visitor=token())["messages"]
        driver_id = chat.headers["Authorization"].split()[1].split(".")[0]
        record = chat.call(f"/api/drivers/{driver_id}", headers={"Authorization": f"Bearer {secret}"})
    values = {"vehicle": "scooter", "insured_until": "2060-03-30", "hours": 20, "email": "kim@example.com"}
    assert (record["values"], record["steps"]["hours"], "photo_id" in record["steps"]) == (values, "yes", False)
    log = subprocess.check_output([firsttrip, "drivers", "export"], cwd=project, env=environment, text=True)
    assert "2060-03-30" in log


def test_a_command_that_needs_an_extra_names_it(installed):
    command = [installed / "venv/bin/firsttrip", "study", "generation"]
    assert "Install firsttrip[studies]" in subprocess.run(command, capture_output=True, text=True, cwd=installed).stderr
