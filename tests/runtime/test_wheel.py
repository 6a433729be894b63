"""A wheel, installed outside the checkout without its extras, and a project made and edited there."""

import json
import os
import shutil
import subprocess
import sys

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


def files_in(*folders):
    return {file for folder in folders for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"}


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_step_and_a_question_are_added_in_yaml_and_only_the_home_is_written(installed):
    firsttrip, project, user, port = (
        installed / "venv/bin/firsttrip",
        installed / "project",
        installed / "user",
        free_port(),
    )
    user.mkdir()
    subprocess.run([firsttrip, "init", project], check=True, cwd=user)
    edit(project / "settings.yml", "  - id: age\n", STEP)
    edit(project / "domain.yml", "responses:\n", f"responses:{RESPONSES}")
    edit(project / "domain.yml", "intents:\n", "intents:\n  - faq_pets\n")
    examples = "".join(f"      - {example}\n" for example in EXAMPLES)
    (project / "data/nlu/pets.yml").write_text(f"nlu:\n  - intent: faq_pets\n    examples: |\n{examples}")
    before = files_in(installed / "venv", project, user)
    environment = os.environ | {"FIRSTTRIP_HOME": str(installed / "home"), "HOME": str(user), "TMPDIR": str(user)}
    url, headers = f"http://127.0.0.1:{port}", {}

    def call(path, body=None):
        return json.loads(request(url + path, body and json.dumps(body).encode(), headers)[1])

    def say(text):
        call("/chat/messages", {"id": text.replace(" ", "-"), "text": text})
        return wait_for(lambda: not (state := call("/chat/state"))["typing"] and state["messages"])[-1]["text"].lower()

    with subprocess.Popen([firsttrip, "serve", "--port", str(port)], cwd=project, env=environment) as server:
        try:
            wait_for(lambda: server.poll() is not None or request(f"{url}/health")[0] == 200, 500)
            assert [request(url + path)[0] for path in ("/", "/static/chat.js", "/staff")] == [200, 200, 404]
            headers["Authorization"] = f"Bearer {call('/chat/session', {'link': None})['token']}"
            say("hi")
            assert say("denver").endswith("added your bank details?")
            assert "service animals must be allowed" in say("can riders bring a pet")
            assert "under payments" in say("doing it tonight")
        finally:
            server.terminate()
    assert files_in(installed / "venv", project, user) == before


def test_a_command_that_needs_an_extra_names_it(installed):
    command = [installed / "venv/bin/firsttrip", "study", "generation"]
    assert "Install firsttrip[studies]" in subprocess.run(command, capture_output=True, text=True, cwd=installed).stderr
