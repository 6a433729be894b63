"""What a team would otherwise use: stock Rasa's default pipeline and policies, on the same intents and responses."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import rasa
from rasa.shared.utils.io import write_yaml

from firsttrip import paths
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.project import Project
from firsttrip.project.responses import fill
from firsttrip.training.intents import read_examples
from firsttrip.training.pairs import written_for_training

INTENT_OF = {"yes": "affirm", "no": "deny", "middle": "unsure"}

_REPLIES = {
    "affirm": ["noted_yes", "ask_license"],
    "deny": ["noted_no", "help_license", "ask_insurance"],
    "unsure": ["clarify", "ask_license"],
    "greet": ["welcome", "ask_city"],
    "ask_person": ["person_requested"],
    "out_of_scope": ["cannot_help", "ask_license"],
}


def train(folder: Path, epochs: int) -> Path:
    """The model, which is kept in `folder`. `epochs` are DIET's, whose default is 100."""
    if (model := folder / f"stock-{epochs}.tar.gz").exists():
        return model
    config = read_yaml(Path(rasa.__file__).parent / "engine/recipes/config_files/default_config.yml")
    next(part for part in config["pipeline"] if part["name"] == "DIETClassifier")["epochs"] = epochs
    examples = _examples()
    replies = {name: _REPLIES.get(name, [name if "faq_" in name else "help", "ask_license"]) for name in examples}
    replies["nlu_fallback"] = _REPLIES["unsure"]
    paths_through = [
        [{"intent": intent}, *({"action": f"utter_{name}"} for name in names)] for intent, names in replies.items()
    ]
    data = {
        "nlu": [{"intent": name, "examples": "".join(f"- {t}\n" for t in texts)} for name, texts in examples.items()],
        "rules": [{"rule": steps[0]["intent"], "steps": steps} for steps in paths_through],
        "stories": [
            {"story": f"onboarding {at}", "steps": [step for steps in paths_through[at::10] for step in steps]}
            for at in range(10)
        ],
    }
    files: dict[str, Any] = {"config": config | {"assistant_id": "stock"}, "data": data}
    files["domain"] = {"intents": list(examples), "responses": _responses()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_yaml(content if name == "config" else {"version": "3.1", **content}, folder / f"{name}.yml")
    command = ["train", "--data", "data.yml", "--out", ".", "--fixed-model-name", f"stock-{epochs}"]
    subprocess.run([sys.executable, "-m", "rasa", *command], cwd=folder, check=True, stdout=sys.stderr)
    return model


def _examples() -> dict[str, list[str]]:
    """Our unlabelled `answer` examples give way to the labelled onboarding answers."""
    labelled = [(pair.answer, INTENT_OF[pair.label]) for pair in written_for_training()]
    examples = defaultdict(list)
    for text, intent in dict.fromkeys([*zip(*read_examples(paths.DATA), strict=True), *labelled]):
        if intent != "answer" and (words := re.sub(r"[][{}]", "", text).strip().lstrip("/")):
            examples[intent].append(words)
    return examples


def _responses() -> dict[str, list[dict[str, str]]]:
    project = Project.load(paths.PROJECT)
    facts = project.settings.facts_in("austin")
    return {name: [{"text": fill(each[0], facts)["text"]}] for name, each in project.responses.variations.items()}
