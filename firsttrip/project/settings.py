"""The operator's settings file: steps, cities, facts and social levels."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from dateutil import tz
from phonenumbers import SUPPORTED_REGIONS
from pydantic import BaseModel, Extra, Field, PositiveFloat, ValidationError

from firsttrip.errors import InputError
from firsttrip.files.yaml_files import read_yaml
from firsttrip.project.levels import Levels

_ID = r"^[a-z][a-z0-9_]*$"
_RESERVED = ("city", "person", "photo", "again", "background_check", "staff", "finished", "refused")


class _Strict(BaseModel):
    class Config:
        extra = Extra.forbid
        frozen = True


class City(_Strict):
    name: str = Field(min_length=1)
    timezone: str | None = None
    aliases: tuple[str, ...] = ()
    facts: dict[str, str] = {}
    skip: tuple[str, ...] = ()


class Step(_Strict):
    """A `requirement` is a fact about the driver. Only staff can complete an `approval`, which needs all before it."""

    id: str = Field(regex=_ID)
    kind: Literal["requirement", "consent", "document", "task", "approval"]
    name: str = Field(min_length=1)
    needs: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    per_city: bool = False

    def __eq__(self, other: object) -> bool:
        """Ids are unique, and pydantic's own comparison took a third of the action's time."""
        return isinstance(other, Step) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)


class QuietHours(_Strict):
    start: int = Field(default=21, ge=0, le=23)
    end: int = Field(default=8, ge=0, le=23)


class Sms(_Strict):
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


class Web(_Strict):
    """`proxies` is how many proxies in front of the gateway add to X-Forwarded-For. `logo` is a file of the project."""

    name: str | None = Field(default=None, max_length=80)
    logo: str | None = None
    colour: str = "#14614f"
    embed_origins: tuple[str, ...] = ()
    link_minutes: float = Field(default=60, gt=0, le=7 * 24 * 60)
    proxies: int = Field(default=0, ge=0, le=10)


class Arm(_Strict):
    """Either both levels, or `approved` for the approved text unchanged."""

    politeness: float | None = Field(default=None, ge=0, le=1)
    positivity: float | None = Field(default=None, ge=0, le=1)
    approved: bool = False
    weight: float = Field(default=1, ge=0, le=1e6)

    @property
    def levels(self) -> dict[str, float] | None:
        return None if self.approved else self.dict(include=set(Levels.__fields__))


class Experiment(_Strict):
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


class Settings(_Strict):
    social: Levels = Levels()
    experiment: Experiment | None = None
    sms: Sms = Sms()
    web: Web = Web()
    erase_after_days: float | None = Field(default=None, gt=0, le=36_500)
    facts: dict[str, str] = {}
    cities: dict[str, City]
    steps: tuple[Step, ...]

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
            problems = [f"{path}: {'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors()]
            raise InputError("\n".join(problems)) from error
        if problems := [f"{path}: {problem}" for problem in settings._problems()]:
            raise InputError("\n".join(problems))
        return settings

    def steps_in(self, city: str | None) -> list[Step]:
        skipped = self.cities[city].skip if city in self.cities else ()
        return [step for step in self.steps if step.id not in skipped]

    def timezone_of(self, city: str | None) -> str:
        """The city's, or else the first one that any city has."""
        zones = [each.timezone for key, each in self.cities.items() if key == city]
        return next(filter(None, [*zones, *(each.timezone for each in self.cities.values())]), "UTC")

    def facts_in(self, city: str | None) -> dict[str, str]:
        names = [each.name for each in self.cities.values()]
        facts = {"cities": join_words(names), "city_choices": join_words(names, "or"), **self.facts}
        if city in self.cities:
            facts |= {"city": self.cities[city].name, **self.cities[city].facts}
        return facts

    def _problems(self) -> Iterable[str]:
        earlier: list[str] = []
        for index, step in enumerate(self.steps):
            if step.id in (*earlier, *_RESERVED):
                yield f"steps.{index}.id: {step.id} is already in use"
            if step.kind in ("consent", "approval") and any(other.kind == step.kind for other in self.steps[:index]):
                yield f"steps.{index}.kind: only one step can be the {step.kind}"
            yield from (
                f"steps.{index}.needs: {need} is not an earlier step" for need in step.needs if need not in earlier
            )
            earlier.append(step.id)
        yield from self.experiment.problems() if self.experiment else ()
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
            yield from (f"cities.{key}.skip: {step} is not a step" for step in city.skip if step not in earlier)
        yield from (f"{key}: at least one is needed" for key in ("cities", "steps") if not getattr(self, key))


def join_words(words: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
