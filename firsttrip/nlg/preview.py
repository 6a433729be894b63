"""A page of every response at every level, for sign-off."""

from html import escape
from itertools import product

from firsttrip.files.progress import track
from firsttrip.project.project import Project
from firsttrip.project.responses import Variation, fill, may_reword
from firsttrip.social import ReplyGenerator
from firsttrip.social.phrases import phrases
from firsttrip.social.situation import Placement

GRID = tuple(product((0.2, 0.6, 0.95), (0.0, 0.25, 0.5)))

_EXAMPLE_VALUES = {
    "link": "https://example.com/#link=...",
    "reason": "It is blurred.",
}
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1c2430 }
h2 { font: 600 1rem ui-monospace, monospace; margin: 2.2rem 0 .3rem }
table { border-collapse: collapse; width: 100% } p { margin: .3rem 0 }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #dde2e8; vertical-align: top }
td:not(:nth-child(2)) { white-space: nowrap; font-variant-numeric: tabular-nums; color: #505b6b }
td:nth-child(2) { width: 100% } tbody tr:first-child { background: #eef6ee }
"""


def render(project: Project, generator: ReplyGenerator, seed: int = 0) -> str:
    city = next(iter(project.settings.cities))
    names = [step.name for step in project.settings.steps if step.kind == "document"] or ["step"]
    values = _EXAMPLE_VALUES | {"step": names[0], "steps": " and ".join(names[:2])} | project.settings.facts_in(city)
    configured = (project.settings.social.politeness, project.settings.social.positivity)
    arms = project.settings.experiment.arms.values() if project.settings.experiment else ()
    tested = [(levels["politeness"], levels["positivity"]) for arm in arms if (levels := arm.levels)]
    levels_shown = list(dict.fromkeys([configured, *tested, *GRID]))
    sections = [
        _section(name, variation, fill(variation, values)["text"], levels_shown, generator, seed)
        for name, variations in track(project.responses.variations.items(), "Wording")
        for variation in variations
        if variation.get("text")
    ]
    listed = "".join(f"<li>{escape(text)}</li>" for text in dict.fromkeys(phrase.text for phrase in phrases()))
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Replies for sign-off</title>'
        f"<style>{_STYLE}</style><h1>Replies for sign-off</h1>"
        f"<p>Facts are those of {escape(values.get('city', 'the settings'))}. "
        "The shaded row has the levels in settings.yml. Scores are "
        "politeness / positivity. In a conversation, the driver's message also steers the choice of phrases.</p>"
        f"<details><summary>Every phrase that can be added</summary><ul>{listed}</ul></details>"
        f"{''.join(sections)}</html>"
    )


def _section(
    name: str,
    variation: Variation,
    content: str,
    levels: list[tuple[float, float]],
    generator: ReplyGenerator,
    seed: int,
) -> str:
    only = "".join(f" ({key}: {variation[key]})" for key in ("channel", "condition") if key in variation)
    heading = f"<h2>{escape(name + only)}</h2><p>{escape(content)}</p>"
    if not may_reword(variation):
        return heading + "<p><em>Never reworded.</em></p>"
    turn = Placement(news=(variation.get("metadata") or {}).get("news"))
    rows = ""
    for politeness, positivity in levels:
        reply = generator.reply_in_turn(content, politeness, positivity, turn, seed)
        scores = f"{reply.politeness:.2f} / {reply.positivity:.2f}"
        cells = (f"{politeness:.2f} / {positivity:.2f}", reply.text, scores, reply.source)
        rows += "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"
    header = "".join(f"<th>{title}</th>" for title in ("Target", "Reply", "Measured", "Source"))
    return f"{heading}<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"
