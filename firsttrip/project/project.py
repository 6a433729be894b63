"""A Rasa project's settings and wording, checked against each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.responses import Responses, may_reword
from firsttrip.project.settings import Settings
from firsttrip.text.segments import LONGEST_MESSAGE
from firsttrip.yesno.interpreter import THRESHOLD

# The responses that the conversation names. General ones, and those with arguments, cannot use a city's facts.
_GENERAL = (
    "welcome welcome_back clarify offer_person person_requested cannot_help cannot_read too_long english_only "
    "complaint help goodbye anything_else yes no ask_city unknown_city depends_on_city reopen status_not_approved "
    "pause blocked waiting_for_approval approved not_approved all_done sms_notice opted_out how_to_stop nudge "
    "background_check_cleared background_check_failed first_trip_done photo_unfiled no_web_link"
)
_WITH_CITY = "noted_yes noted_no noted_city noted_consent clarify_consent disclosure"
_WITH_ARGUMENTS = {
    "noted_done": {"step"},
    "noted_not_done": {"step"},
    "status_verified": {"steps"},
    "status_reported": {"steps"},
    "status_left": {"steps"},
    "which_photo": {"steps"},
    "photo_filed": {"step"},
    "ask_again": {"step"},
    "corrected": {"step"},
    "web_link": {"link"},
    "status_rejected": {"step", "reason"},
}
# A project that lacks one of these gets the shipped wording.
_INHERITED: dict[str, set[str]] = {
    **{name: set() for name in ("confirm_opt_out", "gave_up", "may_send_photo", "need_photo", "no_answer")},
    **{name: set() for name in ("sms_help", "disclose_again", "private_number", "person_flagged")},
    **{name: {"step"} for name in ("noted_met", "noted_not_met", "skipped", "disputed", "send_photo", "undone")},
    "unsure": {"steps"},
    "unsure_which": {"steps"},
    "reminder_set": {"day"},
}
_WITH_ARGUMENTS |= _INHERITED
_PICTURES = (".png", ".jpg", ".jpeg", ".svg")


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    responses: Responses
    inherited: frozenset[str] = frozenset()

    @classmethod
    def load(cls, folder: Path | None = None) -> "Project":
        folder = folder or paths.project()
        settings, responses = Settings.load(folder / "settings.yml"), Responses.load(folder / "domain.yml")
        if lacking := frozenset(f"utter_{name}" for name in _INHERITED) - responses.variations.keys():
            shipped = Responses.load(paths.PROJECT / "domain.yml").variations
            responses.variations.update({name: shipped[name] for name in lacking})
        project = cls(folder, settings, responses, lacking)
        if problems := [f"{project.responses.path}: {problem}" for problem in project._problems()]:
            raise InputError("\n".join(problems))
        if (logo := settings.web.logo) and not ((folder / logo).is_file() and Path(logo).suffix.lower() in _PICTURES):
            raise InputError(f"{folder / 'settings.yml'}: web.logo: {folder / logo} is not a PNG, JPEG or SVG file.")
        return project

    def wording(self, name: str, city: str | None = None, **arguments: str) -> str:
        return self.responses.text(f"utter_{name}", self.settings.facts_in(city) | arguments)

    def interpreter_settings(self) -> tuple[Path | None, float]:
        """The model and the threshold that config.yml gives Rasa."""
        pipeline = read_yaml(config := self.folder / "config.yml").get("pipeline") or []
        entry: dict = next((entry for entry in pipeline if entry["name"].endswith("AnswerInterpreter")), {})
        model, threshold = (
            self.folder / entry["model"] if entry.get("model") else None,
            entry.get("threshold", THRESHOLD),
        )
        if model and not (model / "model.onnx").is_file():
            raise InputError(f"{config}: AnswerInterpreter.model: {model} is not a model folder.")
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"{config}: AnswerInterpreter.threshold must be a number from 0 to 1.")
        return model, threshold

    def _problems(self) -> Iterable[str]:
        asked = [step for step in self.settings.steps if step.kind != "approval"]
        needed = [*_GENERAL.split(), *_WITH_CITY.split(), *_WITH_ARGUMENTS]
        needed += [f"{part}_{step.id}" for step in asked for part in ("ask", "help")]
        needed += [intent for intent in self.responses.intents if intent.startswith("faq_")]
        for step in self.settings.steps:
            for intent in set(step.questions) - set(self.responses.intents):
                yield f"intents lacks {intent}, which the questions of {step.id} in settings.yml name"
        for name in needed:
            if not any(variation.get("text", "").strip() for variation in self.responses.choose(f"utter_{name}")):
                yield f"responses.utter_{name} is missing, or has no text that is free of channel and condition"
                continue
            used = self.responses.placeholders(f"utter_{name}") - _WITH_ARGUMENTS.get(name, set())
            for city in [None] if name in _GENERAL.split() or name in _WITH_ARGUMENTS else self.settings.cities:
                key = f"cities.{city}.facts" if city else "facts"
                for fact in sorted(used - set(self.settings.facts_in(city))):
                    yield f"responses.utter_{name} uses {{{fact}}}, which {key} in settings.yml lacks"
        if self.responses.choose("utter_disclosure"):
            longest = max(len(self.wording("disclosure", city)) for city in self.settings.cities)
            if longest > LONGEST_MESSAGE:
                yield f"responses.utter_disclosure has {longest:,} characters, and one text holds {LONGEST_MESSAGE:,}"
        for name in ["disclosure", *(f"ask_{step.id}" for step in asked if step.kind == "consent")]:
            variations = self.responses.variations.get(f"utter_{name}", [])
            if len(variations) > 1 or any(map(may_reword, variations)):
                yield f"responses.utter_{name} must have one variation, with metadata.reword set to false"
