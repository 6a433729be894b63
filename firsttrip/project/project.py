"""A Rasa project's settings, wording and common questions."""

from dataclasses import dataclass, field
from pathlib import Path

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project import wording_checks
from firsttrip.project.faq import Entry, faq_of
from firsttrip.project.responses import Responses
from firsttrip.project.settings import Settings
from firsttrip.yesno.interpreter import THRESHOLD


@dataclass(frozen=True)
class Project:
    """Rasa's domain lacks the `inherited` responses, and the answers of the `faq`."""

    folder: Path
    settings: Settings
    responses: Responses
    inherited: frozenset[str] = frozenset()
    faq: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path | None = None) -> "Project":
        folder = folder or paths.project()
        settings = Settings.load(folder / "settings.yml")
        project = cls.assemble(folder, settings, Responses.load(folder / "domain.yml"), faq_of(folder, settings))
        if problems := [f"{place}: {problem}" for place, problem in project.problems()]:
            raise InputError("\n".join(problems))
        return project

    @classmethod
    def assemble(cls, folder: Path, settings: Settings, responses: Responses, faq: dict[str, Entry]) -> "Project":
        """Without checking it. A response in the domain takes the place of the table's answer of that name."""
        if lacking := frozenset(f"utter_{name}" for name in wording_checks.INHERITED) - responses.variations.keys():
            shipped = Responses.load(paths.PROJECT / "domain.yml").variations
            responses.variations.update({name: shipped[name] for name in lacking})
        for answer in (answer for entry in faq.values() for answer in entry.answers):
            responses.variations.setdefault(answer.response, [answer.variation])
        return cls(folder, settings, responses, lacking, faq)

    def problems(self) -> list[tuple[str, str]]:
        """Each with the file, or the table's row, that it stands in."""
        return list(wording_checks.problems(self.folder, self.settings, self.responses, self.faq))

    def wording(self, name: str, city: str | None = None, /, **arguments: str) -> str:
        return self.responses.text(f"utter_{name}", self.known_in(city) | arguments)

    def known_in(self, city: str | None) -> dict[str, str]:
        """The facts. A driver's value, which is not known here, is spoken of by its step's name."""
        return {step.id: step.name for step in self.settings.steps if step.holds_value} | self.settings.facts_in(city)

    def has_answer(self, faq: str) -> bool:
        return faq in self.faq or (faq.startswith("faq_") and f"utter_{faq}" in self.responses.variations)

    def is_from_table(self, response: str) -> bool:
        entry = self.faq.get(response.removeprefix("utter_").partition("__")[0])
        return bool(entry and any(self.responses.variations[response][0] is each.variation for each in entry.answers))

    def interpreter_settings(self) -> tuple[Path | None, float]:
        """The model and the threshold that config.yml gives Rasa."""
        pipeline = read_yaml(config := self.folder / "config.yml").get("pipeline") or []
        entry: dict = next((entry for entry in pipeline if entry["name"].endswith("AnswerInterpreter")), {})
        model, threshold = (
            self.folder / entry["model"] if entry.get("model") else None,
            entry.get("threshold", THRESHOLD),
        )
        if model and not (model / "model.onnx").is_file():
            raise InputError(
                f"{config}: AnswerInterpreter.model: {model} is not a model folder. "
                "Name one that `firsttrip adapt` wrote, or remove the key to use the shipped model."
            )
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"{config}: AnswerInterpreter.threshold must be a number from 0 to 1.")
        return model, threshold
