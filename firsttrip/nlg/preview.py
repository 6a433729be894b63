"""Every wording that a project's texts can be made of, at each of its levels."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import cpu_count

from firsttrip import paths
from firsttrip.dialogue.composing import may_move_on, moods_before
from firsttrip.files.progress import track
from firsttrip.nlg import sample
from firsttrip.project.project import Project
from firsttrip.project.responses import Responses, Variation, may_reword
from firsttrip.project.sign_off import SignOff
from firsttrip.social import ReplyGenerator
from firsttrip.social.generator import Limits
from firsttrip.social.situation import MOODS, Placement
from firsttrip.social.writer import Wording

_MOMENTS = {
    "none": "first in a text",
    "answered": "after an answer",
    "asked": "after a question",
    "thanked": "after thanks",
    "complained": "after a complaint",
}
_EVERY_LEVEL = "every level"
# These only stand inside or in front of another response.
_NEVER_WHOLE = re.compile(r"utter_(?:yes|no|fact_(?:city|value|consent|(?:not_)?(?:met|done)))")

Level = tuple[float, float]


@dataclass(frozen=True)
class Row:
    """`status` is struck, pinned or empty."""

    level: str
    moment: str
    text: str
    status: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    approved: str
    rows: list[Row]
    is_reworded: bool


@dataclass
class Preview:
    """`samples` holds a conversation for each level. `is_whole` is false of a generator in the first format."""

    sections: list[Section] = field(default_factory=list)
    samples: dict[str, list[sample.Line]] = field(default_factory=dict)
    by_brief: dict[str, list[Wording]] = field(default_factory=dict)
    is_whole: bool = True


def list_wordings(project: Project, generator: ReplyGenerator, sign_off: SignOff, seed: int = 0) -> Preview:
    preview, levels, limits = Preview(is_whole=not generator.legacy), _levels(project), Limits(sign_off.struck)
    onboardings = {*Responses.load(paths.PROJECT / "domain.yml").variations}  # others can follow any mood
    onboardings |= {f"utter_{part}_{step.id}" for step in project.settings.steps for part in ("ask", "help")}

    def section(name: str, variation: Variation) -> Section:
        template = variation["text"]
        title = name + "".join(f" ({key}: {variation[key]})" for key in ("channel", "condition") if key in variation)
        if not may_reword(variation) or name in project.inherited or _NEVER_WHOLE.fullmatch(name):
            return Section(title, template, [], False)
        if pins := sign_off.pins(name, template, template):
            return Section(title, template, [Row(_EVERY_LEVEL, "anywhere", text, "pinned") for text in pins], True)
        rows = []
        moods = moods_before(name) if name in onboardings or project.is_from_table(name) else MOODS
        for label, level, moment, turn in _moments(name, variation, levels, moods):
            key, wordings, texts = generator.every_wording(template, *level, turn, seed)
            if wordings:
                preview.by_brief[key] = wordings
            rows += [Row(label, moment, text, "struck" * limits.strikes(template, text)) for text in texts]
        return Section(title, template, rows, True)

    listed = [(name, each) for name, all_ in project.responses.variations.items() for each in all_ if each.get("text")]
    with ThreadPoolExecutor(min(cpu_count() or 1, 8)) as pool:
        preview.sections += track(pool.map(section, *zip(*listed, strict=True)), "Wording", total=len(listed))
    for label, level in levels.items():
        preview.samples[label] = sample.conversation(project, generator, level, sign_off, seed)
    return preview


def _levels(project: Project) -> dict[str, Level | None]:
    """None is the approved text."""
    settings = project.settings
    arms = {
        f"arm {name}": arm.levels for name, arm in (settings.experiment.arms if settings.experiment else {}).items()
    }
    levels: dict[str, Level | None] = {}
    for name, level in {"settings": settings.social.dict(), **arms}.items():
        pair = (level["politeness"], level["positivity"]) if level else None
        levels[f"{name}: politeness {pair[0]:g}, positivity {pair[1]:g}" if pair else f"{name}: approved text"] = pair
    return levels


def _moments(
    name: str, variation: Variation, levels: dict[str, Level | None], moods: tuple[str, ...]
) -> Iterator[tuple[str, Level, str, Placement]]:
    news = (variation.get("metadata") or {}).get("news")
    for label, level in levels.items():
        for mood in moods if level else ():
            assert level
            yield label, level, _MOMENTS[mood], Placement(news=news, mood=mood)
    yield _EVERY_LEVEL, (0, 0), "later in a text", Placement(news=news, opens=False)
    if may_move_on(name):
        yield _EVERY_LEVEL, (0, 0), "moving on", Placement(news=news, opens=False, moves_on=True)
