"""A Rasa project's NLU examples, read without Rasa."""

from pathlib import Path

from firsttrip.yaml_files import read_yaml


def read_examples(data: Path) -> tuple[list[str], list[str]]:
    """The texts in `data/nlu`, and their intents."""
    examples = [
        (line.strip().removeprefix("- "), entry["intent"])
        for file in sorted((data / "nlu").glob("*.yml"))
        for entry in read_yaml(file)["nlu"]
        for line in entry["examples"].splitlines()
        if line.strip()
    ]
    return [text for text, _ in examples], [intent for _, intent in examples]
