"""The operator's settings file: steps, cities, facts and social levels."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from dateutil import tz
from phonenumbers import SUPPORTED_REGIONS
from pydantic import Field, PositiveFloat, ValidationError, validator

from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project import flow_checks
from firsttrip.project.levels import Levels
from firsttrip.project.receivers import Receiver
from firsttrip.project.steps import Step, Strict
from firsttrip.remedies import field_problem

NO_CITY = "anywhere"  # the one city of a flow that has none


class City(Strict):
    name: str = Field(min_length=1)
    timezone: str | None = None
    aliases: tuple[str, ...] = ()
    facts: dict[str, str] = Field(default_factory=dict)
    skip: tuple[str, ...] = ()


class QuietHours(Strict):
    start: int = Field(default=21, ge=0, le=23)
    end: int = Field(default=8, ge=0, le=23)


class Sms(Strict):
    """There are as many nudges as there are waits, each counted from the text before it. The rate is in segments."""

    region: str = "US"
    countries: tuple[str, ...] | None = None
    most_per_day: int = Field(default=100, ge=1)
    answer_keywords: bool | None = None
    gather_seconds: float = Field(default=3, ge=0, le=20)
    per_second: float = Field(default=1, gt=0, le=1000)
    quiet_hours: QuietHours | None = QuietHours()
    nudge_after_hours: tuple[PositiveFloat, ...] = (24, 72)
    reading_seconds: float = Field(default=0, ge=0, le=60)
    settle_after_seconds: float = Field(default=20, ge=1)
    catch_up_seconds: float | None = Field(default=60, ge=1)


class Web(Strict):
    """`proxies` is how many proxies in front of the gateway add to X-Forwarded-For. `logo` is a file of the project."""

    name: str | None = Field(default=None, max_length=80)
    logo: str | None = None
    colour: str = "#14614f"
    embed_origins: tuple[str, ...] = ()
    link_minutes: float = Field(default=60, gt=0, le=7 * 24 * 60)
    proxies: int = Field(default=0, ge=0, le=10)


class Arm(Strict):
    """Either both levels, or `approved` for the approved text unchanged."""

    politeness: float | None = Field(default=None, ge=0, le=1)
    positivity: float | None = Field(default=None, ge=0, le=1)
    approved: bool = False
    weight: float = Field(default=1, ge=0, le=1e6)

    @property
    def levels(self) -> dict[str, float] | None:
        return None if self.approved else self.dict(include=set(Levels.__fields__))


class Experiment(Strict):
    """The first arm is the control."""

    name: str = Field(regex=r"^[\w.-]{1,60}$")
    outcome: Literal["reply", "first_trip", "steps"]
    arms: dict[str, Arm]

    def problems(self) -> Iterable[str]:
        if not 2 <= len(self.arms) <= 20 or not any(arm.weight for arm in self.arms.values()):
            yield "experiment.arms: 2 to 20 are needed, and one with a weight above 0"
        for name, arm in self.arms.items():
            if [arm.politeness, arm.positivity].count(None) != 2 * arm.approved:
                yield f"experiment.arms.{name}: give both politeness and positivity, or else approved: true"


class Settings(Strict):
    social: Levels = Levels()
    experiment: Experiment | None = None
    sms: Sms = Sms()
    web: Web = Web()
    webhooks: dict[str, Receiver] = Field(default_factory=dict)
    erase_after_days: float | None = Field(default=None, gt=0, le=36_500)
    facts: dict[str, str] = Field(default_factory=dict)
    timezone: str | None = None
    cities: dict[str, City] = Field(default_factory=dict)
    steps: tuple[Step, ...]
    faq: str | None = None

    @validator("cities", pre=True, always=True)
    def _at_least_one(cls, given: object, values: dict[str, Any]) -> object:
        return given or {NO_CITY: {"name": NO_CITY, "timezone": values.get("timezone")}}

    @validator("steps")
    def _with_branches(cls, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """A no that leads to other steps ends nothing."""
        branching = {name for step in steps for name, wanted in step.when.items() if "no" in wanted}
        may_branch = ("requirement", "document", "task")
        return tuple(
            s.copy(update={"optional": True}) if s.id in branching and s.kind in may_branch else s for s in steps
        )

    @property
    def has_cities(self) -> bool:
        return NO_CITY not in self.cities

    @property
    def value_steps(self) -> list[str]:
        return [step.id for step in self.steps if step.holds_value]

    def city_name(self, city: str | None) -> str | None:
        return self.cities[city].name if city in self.cities and self.has_cities else None

    @classmethod
    def load(cls, path: Path) -> "Settings":
        content = read_yaml(path)
        overrides = {
            name: level for name in Levels.__fields__ if (level := os.environ.get(f"FIRSTTRIP_{name.upper()}"))
        }
        if overrides:
            content["social"] = {**(content.get("social") or {}), **overrides}
            content["experiment"] = None  # whoever asks for levels gets them, and joins no arm
        try:
            settings = cls.parse_obj(content)
        except ValidationError as error:
            problems = [
                f"{path}: {'.'.join(map(str, found['loc']))}: {field_problem(found)}" for found in error.errors()
            ]
            raise InputError("\n".join(problems)) from error
        if problems := [f"{path}: {problem}" for problem in settings.problems()]:
            raise InputError("\n".join(problems))
        return settings

    def steps_in(self, city: str | None) -> list[Step]:
        skipped = self.cities[city].skip if city in self.cities else ()
        return [step for step in self.steps if step.id not in skipped]

    def timezone_of(self, city: str | None) -> str:
        """The city's, or else the first one that any city has."""
        zones = [each.timezone for key, each in self.cities.items() if key == city]
        return next(filter(None, [*zones, self.timezone, *(each.timezone for each in self.cities.values())]), "UTC")

    def facts_in(self, city: str | None) -> dict[str, str]:
        if not self.has_cities:
            return dict(self.facts)
        names = [each.name for each in self.cities.values()]
        facts = {"cities": join_words(names), "city_choices": join_words(names, "or"), **self.facts}
        if city in self.cities:
            facts |= {"city": self.cities[city].name, **self.cities[city].facts}
        return facts

    def problems(self) -> Iterable[str]:
        yield from flow_checks.problems(self.steps, {key: city.skip for key, city in self.cities.items()})
        ids = [step.id for step in self.steps]
        for index, step in enumerate(self.steps):
            if step.holds_value and any(step.id in self.facts_in(city) for city in self.cities):
                yield f"steps.{index}.id: {step.id} is also the name of a fact. Rename the step or the fact"
        if self.timezone and not tz.gettz(self.timezone):
            yield f"timezone: {self.timezone} is not a time zone such as America/Chicago"
        yield from self.experiment.problems() if self.experiment else ()
        for name, receiver in self.webhooks.items():
            yield from (f"webhooks.{name}.{problem}" for problem in receiver.problems())
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", self.web.colour):
            yield f'web.colour: {self.web.colour} is not a colour such as "#14614f", in quotes'
        for origin in self.web.embed_origins:
            if not re.fullmatch(r"https?://[A-Za-z0-9.-]+(:\d+)?", origin):
                yield f"web.embed_origins: {origin} is not an origin such as https://www.example.com"
        if self.sms.region not in SUPPORTED_REGIONS:
            yield f"sms.region: {self.sms.region} is not a country code such as US"
        for country in sorted(set(self.sms.countries or ()) - SUPPORTED_REGIONS):
            yield f"sms.countries: {country} is not a country code such as US"
        for key, city in self.cities.items():
            if city.timezone and not tz.gettz(city.timezone):
                yield f"cities.{key}.timezone: {city.timezone} is not a time zone such as America/Chicago"
            yield from (
                f"cities.{key}.skip: {step} is not a step. Give a step's id, or remove it"
                for step in city.skip
                if step not in ids
            )
        if not self.steps:
            yield "steps: at least one is needed"


def join_words(words: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
