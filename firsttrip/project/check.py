"""Every mistake in a project at once, each with its file and line."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML

from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.faq import Entry, faq_of
from firsttrip.project.project import Project
from firsttrip.project.responses import Responses, mistakes_in
from firsttrip.project.settings import Settings
from firsttrip.remedies import field_problem

_ROUNDS = 6
_STAND_INS = {"kind": "task", "name": "unnamed", "id": "unnamed", "steps": []}  # so that the rest can still be checked


@dataclass(frozen=True)
class Checked:
    """`project` is as much of it as could be read."""

    mistakes: list[str]
    project: Project | None


def check(folder: Path) -> Checked:
    mistakes: list[str] = []
    settings, responses = _settings(folder / "settings.yml", mistakes), _responses(folder / "domain.yml", mistakes)
    faq: dict[str, Entry] = {}
    try:
        faq = faq_of(folder, settings) if settings else {}
    except InputError as error:
        mistakes.append(str(error))
    if not settings or not responses:
        return Checked(mistakes, None)
    project = Project.assemble(folder, settings, responses, faq)
    try:
        for place, problem in project.problems():
            mistakes.append(_placed(Path(place), problem) if place.endswith(".yml") else f"{place}: {problem}")
        project.interpreter_settings()
    except InputError as error:
        mistakes.append(str(error))
    return Checked([each for each in mistakes if "unnamed" not in each], project)


def _settings(path: Path, mistakes: list[str]) -> Settings | None:
    """What is wrong is taken out, round by round, until the rest can be read."""
    try:
        content = read_yaml(path)
    except InputError as error:
        mistakes.append(str(error))
        return None
    named: set[tuple[Any, ...]] = set()
    for _ in range(_ROUNDS):
        try:
            settings = Settings.parse_obj(content)
        except ValidationError as error:
            for found in error.errors():
                if not any(place[: len(found["loc"])] == found["loc"] for place in named):
                    mistakes.append(_placed(path, f"{'.'.join(map(str, found['loc']))}: {_in_words(found)}"))
            for found in reversed(error.errors()):
                named.add(found["loc"])
                _take_out(content, found["loc"], found["type"] == "value_error.missing")
            continue
        mistakes += [_placed(path, problem) for problem in settings.problems()]
        return settings
    return None


def _responses(path: Path, mistakes: list[str]) -> Responses | None:
    try:
        domain = read_yaml(path)
    except InputError as error:
        mistakes.append(str(error))
        return None
    listed = domain.get("responses") or {}
    for name in listed:
        if found := list(mistakes_in(name, listed[name])):
            mistakes += [_placed(path, mistake) for mistake in found]
            listed[name] = [{"text": "...", "metadata": {"reword": False}}]
    intents = (next(iter(entry)) if isinstance(entry, dict) else entry for entry in domain.get("intents") or [])
    return Responses(path, listed, tuple(intents), {})


def _in_words(error: Any) -> str:
    if error["type"] != "value_error.extra":
        return field_problem(error, "it is not a valid name" if "regex" in error["type"] else "")
    model: Any = Settings
    for key in error["loc"][:-1]:
        inner = model.__fields__[key].type_ if key in model.__fields__ else model
        model = inner if isinstance(inner, type) and issubclass(inner, BaseModel) else model
    nearest = difflib.get_close_matches(str(error["loc"][-1]), model.__fields__, 1, 0.4)
    return (
        f"unknown key. Did you mean {nearest[0]}?"
        if nearest
        else f"unknown key. Remove it, or use one of {', '.join(model.__fields__)}"
    )


def _take_out(content: Any, place: tuple[Any, ...], is_missing: bool) -> None:
    *parents, key = place
    try:
        holder = content
        for parent in parents:
            holder = holder[parent]
        if parents == ["steps"]:  # taking it out would move the lines of those after it
            holder[key] = {"id": f"unnamed{key}", "kind": "task", "name": "unnamed"}
        elif key == "kind" and holder.keys() & {"options", "type"}:
            holder[key] = "choice" if "options" in holder else "value"
        elif key in _STAND_INS and (is_missing or parents[:1] == ["steps"]):
            holder[key] = _STAND_INS[key]
        else:
            del holder[key]
    except (KeyError, IndexError, TypeError):
        if parents:
            _take_out(content, tuple(parents), False)


def _placed(path: Path, problem: str) -> str:
    """A problem starts with its key. One that is missing gets the line of the nearest key above it."""
    node, line = YAML().load(path), 0
    for key in _keys(problem):
        if isinstance(node, list) and key.isdigit() and int(key) < len(node):
            line, node = node.lc.item(int(key))[0], node[int(key)]  # type: ignore[attr-defined]
        elif isinstance(node, dict) and key in node and key in (node.lc.data or {}):  # type: ignore[attr-defined]
            line, node = node.lc.key(key)[0], node[key]  # type: ignore[attr-defined]
        else:
            break
    return f"{path}, line {line + 1}: {problem}"


def _keys(problem: str) -> Iterator[str]:
    yield from re.split(r"[: ]", problem)[0].split(".")
