"""A flow as a Mermaid diagram, which GitHub and most wikis draw."""

from firsttrip.project.settings import Settings
from firsttrip.project.steps import CITY_KEY, Step


def mermaid(settings: Settings) -> str:
    """Plain arrows give the order of asking, and dotted ones the conditions."""
    lines, order = ["flowchart TD"], [f"step_{step.id}" for step in settings.steps]
    if len(settings.cities) > 1:
        lines.append(f"  step_{CITY_KEY}{{{_label(' / '.join(city.name for city in settings.cities.values()))}}}")
        order.insert(0, f"step_{CITY_KEY}")
    for step in settings.steps:
        opening, closing = "{}" if step.kind == "choice" else "[]"
        lines.append(f"  step_{step.id}{opening}{_label(_title(step))}{closing}")
    lines.append(f"  {' --> '.join(order)}")
    for step in settings.steps:
        lines += [
            f"  step_{name} -. {_label(', '.join(wanted))} .-> step_{step.id}" for name, wanted in step.when.items()
        ]
    return "\n".join(lines)


def _title(step: Step) -> str:
    holds = " / ".join(step.options) or step.type or step.kind
    return f"{step.name} ({holds}{', optional' if step.optional else ''})"


def _label(text: str) -> str:
    return '"' + "".join(f"#{ord(each)};" if each in '"<>#&' else each for each in " ".join(text.split())) + '"'
