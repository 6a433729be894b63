import ast
import subprocess
import sys

import pytest

from firsttrip import paths
from firsttrip.responses import Responses
from firsttrip.yaml_files import read_yaml

LIBRARY = paths.PROJECT / "firsttrip"


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("module", "allowed_in"),
    [
        ("rasa", ()),
        ("firsttrip.actions", ()),
        ("firsttrip.components", ()),
        ("firsttrip.studies", ("studies", "cli")),
        ("firsttrip.cli", ("cli", "__main__.py")),
        ("firsttrip.gateway", ("gateway", "cli")),
        ("firsttrip.desk", ("desk", "gateway", "cli")),
        (
            "firsttrip.onboarding",
            ("onboarding", "messaging", "desk", "experiments", "gateway", "nlg", "studies", "cli"),
        ),
        ("firsttrip.messaging", ("messaging", "desk", "experiments", "gateway", "cli")),
    ],
)
def test_imports_point_one_way(module, allowed_in):
    users = {
        file.relative_to(LIBRARY).parts[0]
        for file in LIBRARY.rglob("*.py")
        if any(name.startswith(module) for name in imports(file))
    }
    assert users <= set(allowed_in)


def test_serving_loads_no_training_code():
    serving = (
        "import firsttrip.nlg.server, firsttrip.onboarding.conversation, firsttrip.gateway.app, firsttrip.cli.main"
    )
    check = "import sys; print([name for name in ('tensorflow', 'rasa', 'onnx') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", f"{serving}; {check}"], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [("interpreter", 90), ("generator", 35), ("detector", 25), ("sentences", 25), ("politeness", 5), ("opt_outs", 1)],
)
def test_each_model_has_a_card_and_keeps_to_its_budget(name, megabytes):
    assert "Licence" in (paths.MODELS / name / "README.md").read_text()
    assert sum(file.stat().st_size for file in (paths.MODELS / name).iterdir()) < megabytes * 10**6


def test_the_validator_is_told_of_every_response():
    steps = read_yaml(paths.DATA / "responses_in_use.yml")["stories"][0]["steps"]
    assert {step["action"] for step in steps} == set(Responses.load(paths.PROJECT / "domain.yml").variations)
