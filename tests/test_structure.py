import subprocess
import sys

import pytest

from firsttrip import paths
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.responses import Responses


def test_serving_loads_no_training_code():
    serving = "import firsttrip.nlg.server, firsttrip.dialogue.conversation, firsttrip.gateway.app, firsttrip.cli.main"
    check = "import sys; print([name for name in ('tensorflow', 'rasa', 'onnx') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", f"{serving}; {check}"], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [
        ("interpreter", 90),
        ("generator", 55),
        ("scorer", 30),
        ("detector", 25),
        ("sentences", 25),
        ("politeness", 5),
        ("reader", 40),
    ],
)
def test_each_model_has_a_card_and_keeps_to_its_budget(name, megabytes):
    assert "Licence" in (paths.MODELS / name / "README.md").read_text()
    assert sum(file.stat().st_size for file in (paths.MODELS / name).iterdir()) < megabytes * 10**6


def test_the_validator_is_told_of_every_response():
    steps = read_yaml(paths.DATA / "responses_in_use.yml")["stories"][0]["steps"]
    assert {step["action"] for step in steps} == set(Responses.load(paths.PROJECT / "domain.yml").variations)


def test_the_tests_mirror_the_packages():
    folders = {file.parent.name for file in (paths.PROJECT / "tests").glob("*/test_*.py")}
    assert folders - {"released", "actions", "components"} <= {
        path.name for path in (paths.PROJECT / "firsttrip").iterdir()
    }
