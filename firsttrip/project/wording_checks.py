"""A project's wording and common questions, checked against its settings."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from firsttrip.project import sign_off
from firsttrip.project.faq import Entry
from firsttrip.project.responses import DISCLOSURE, Responses, fill, may_reword
from firsttrip.project.settings import Settings
from firsttrip.project.steps import CITY_KEY
from firsttrip.text.segments import LONGEST_MESSAGE

# The responses that the conversation names. Only those in _WITH_CITY, and those of steps, can use a city's facts.
_ALWAYS = (
    "welcome welcome_back clarify offer_person person_requested cannot_help cannot_read too_long english_only "
    "complaint help goodbye anything_else yes no reopen pause blocked all_done sms_notice opted_out how_to_stop nudge "
    "photo_unfiled no_web_link noted_yes noted_no noted_done noted_not_done status_verified status_reported "
    "status_left which_photo photo_filed ask_again corrected web_link status_rejected"
)
_WITH_CITIES = "ask_city unknown_city depends_on_city noted_city"
_BY_KIND = {
    "consent": "noted_consent clarify_consent disclosure background_check_cleared background_check_failed",
    "approval": "status_not_approved waiting_for_approval approved not_approved",
}
_WITH_CITY = ("noted_yes", "noted_no", "noted_city", "noted_consent", "clarify_consent", "disclosure")
# A project that lacks one of these gets the shipped wording.
INHERITED: dict[str, set[str]] = {
    **{name: set() for name in ("confirm_opt_out", "gave_up", "may_send_photo", "need_photo", "no_answer")},
    **{name: set() for name in ("sms_help", "disclose_again", "private_number", "person_flagged", "clarify_value")},
    **{name: {"step"} for name in ("noted_met", "noted_not_met", "skipped", "disputed", "send_photo", "undone")},
    **{name: {"step"} for name in ("depends_on_step", "left_out", "expired", "value_corrected")},
    **{name: {"step", "value"} for name in ("noted_value", "out_of_bounds", "expiring")},
    **{name: {"steps"} for name in ("unsure", "unsure_which")},
    **{name: {"value"} for name in ("which_date", "clarify_choice")},
    "which_question": {"first", "second"},
    "reminder_set": {"day"},
    "clarify_date": set(),
}
# Without these, each fact is acknowledged by a response of its own.
_OPTIONAL: dict[str, set[str]] = {
    **{name: {"facts"} for name in ("noted_several", "on_record")},
    **{name: {"step"} for name in ("fact_met", "fact_not_met", "fact_done", "fact_not_done")},
    "fact_value": {"step", "value"},
    "fact_city": {"city"},
    "fact_consent": set(),
}
_ARGUMENTS = INHERITED | {
    **{name: {"step"} for name in ("noted_done", "noted_not_done", "photo_filed", "ask_again", "corrected")},
    **{name: {"steps"} for name in ("status_verified", "status_reported", "status_left", "which_photo")},
    "web_link": {"link"},
    "status_rejected": {"step", "reason"},
    **_OPTIONAL,
}
_PICTURES = (".png", ".jpg", ".jpeg", ".svg")


def problems(
    folder: Path, settings: Settings, responses: Responses, faq: Mapping[str, Entry]
) -> Iterator[tuple[str, str]]:
    yield from ((str(responses.path), problem) for problem in _in_the_domain(settings, responses, faq))
    yield from _in_the_table(settings, responses, faq)
    if (logo := settings.web.logo) and not ((folder / logo).is_file() and Path(logo).suffix.lower() in _PICTURES):
        yield (
            str(folder / "settings.yml"),
            f"web.logo: {folder / logo} is not a PNG, JPEG or SVG file. "
            "Name one in the project's folder, or remove this key",
        )
    yield from ((str(folder / sign_off.FILE), each) for each in sign_off.SignOff.load(folder).problems(responses))


def _in_the_domain(settings: Settings, responses: Responses, faq: Mapping[str, Entry]) -> Iterator[str]:
    asked = [step for step in settings.steps if step.kind != "approval"]
    general = f"{_ALWAYS} {_WITH_CITIES if settings.has_cities else ''}".split() + list(INHERITED)
    general += [name for kind in {step.kind for step in settings.steps} for name in _BY_KIND.get(kind, "").split()]
    general += ["first_trip_done"] if any(step.id == "first_trip" for step in asked) else []
    general += [name for name in _OPTIONAL if f"utter_{name}" in responses.variations]
    own = [f"ask_{step.id}" for step in asked]
    own += [
        f"help_{s.id}" for s in asked if not (s.holds_value or s.optional) or responses.choose(f"utter_help_{s.id}")
    ]
    # Beside a table, an intent without an answer is one that the team has dropped.
    intents = [name for name in responses.intents if name.startswith("faq_") and name not in faq]
    own += [name for name in intents if not settings.faq or responses.choose(f"utter_{name}")]
    for step in settings.steps:
        for name in step.questions:
            if name not in responses.intents and not {name, f"faq_{name}"} & faq.keys():
                yield (
                    f"intents lacks {name}, which the questions of {step.id} in settings.yml name. "
                    "Add that question, or take it out of the step's questions"
                )
    for name in [*general, *own]:
        if not any(variation.get("text", "").strip() for variation in responses.choose(f"utter_{name}")):
            unused = responses.variations.keys() - {f"utter_{each}" for each in (*general, *own)}
            yield (
                f"responses.utter_{name} is missing, or has no text for every driver. "
                f"Add it under responses with a line `- text: ...` and no channel or condition"
                f"{_or_respell(f'utter_{name}', unused)}"
            )
            continue
        used = responses.placeholders(f"utter_{name}") - _ARGUMENTS.get(name, set())
        cities = list(settings.cities) if name in own or name in _WITH_CITY else []
        yield from (f"responses.utter_{name} {lack}" for lack in _lacking(settings, used, cities))
    for step in (step for step in asked if step.kind == "consent"):
        yield from _in_the_disclosure(settings, responses, step.id)


def _in_the_disclosure(settings: Settings, responses: Responses, consent: str) -> Iterator[str]:
    for variation in responses.choose(DISCLOSURE)[:1]:
        longest = max(len(fill(variation, settings.facts_in(city)).get("text", "")) for city in settings.cities)
        if longest > LONGEST_MESSAGE:
            yield (
                f"responses.utter_disclosure has {longest:,} characters, and one text holds {LONGEST_MESSAGE:,}. "
                "Shorten it"
            )
    for name in ("disclosure", f"ask_{consent}"):
        variations = responses.variations.get(f"utter_{name}", [])
        if len(variations) > 1 or any(map(may_reword, variations)):
            yield f"responses.utter_{name} must have one variation, with metadata.reword set to false"


def _in_the_table(settings: Settings, responses: Responses, faq: Mapping[str, Entry]) -> Iterator[tuple[str, str]]:
    possible = {step.id: list(step.options) or ["yes", "no"] for step in settings.steps if step.kind != "value"}
    possible[CITY_KEY] = list(settings.cities)
    for entry in faq.values():
        for at, answer in enumerate(entry.answers):
            found = [
                f"when: {name} is no choice or yes-no step. Give the id of one, or city"
                for name in answer.when
                if name not in possible
            ]
            for name in answer.when.keys() & possible.keys():
                wrong = [value for value in answer.when[name] if value not in possible[name]]
                found += [
                    f"{name}: {value} is not one of {', '.join(possible[name])}. Use one of those" for value in wrong
                ]
            if any(other.when == answer.when and other.variation != answer.variation for other in entry.answers[:at]):
                found.append(
                    f"an earlier row gives another answer to {entry.question!r}. "
                    "Remove one, or give each its own city or when"
                )
            cities = [city for city in answer.when.get(CITY_KEY, settings.cities) if city in settings.cities]
            found += (f"answer {lack}" for lack in _lacking(settings, responses.placeholders(answer.response), cities))
            yield from ((answer.place, problem) for problem in found)


def _lacking(settings: Settings, used: set[str], cities: list[str]) -> Iterator[str]:
    """Without `cities`, only the top-level facts are known."""
    values = {step.id for step in settings.steps if step.holds_value}
    for city in cities if cities and settings.has_cities else [None]:  # type: ignore[list-item]
        for fact in sorted(used - values - set(settings.facts_in(city))):
            nearest = difflib.get_close_matches(fact, [*values, *settings.facts_in(city)], 1, 0.8)
            yield (
                f"uses {{{fact}}}, which {f'cities.{city}.facts' if city else 'facts'} in settings.yml lacks. "
                f"Add it there, or correct the name in braces{f' to {{{nearest[0]}}}' if nearest else ''}"
            )


def _or_respell(name: str, others: Iterable[str]) -> str:
    return "".join(f", or respell {near} if that is meant" for near in difflib.get_close_matches(name, others, 1, 0.9))
