"""Whole onboardings by simulated drivers, each with a hidden true state, in wording that no model trained on."""

import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from firsttrip.files.tables import read_table
from firsttrip.studies.players import Player
from firsttrip.training.turns import TURNS

_MOST_TEXTS = 40
_QUALIFYING = ("age", "experience", "consent", "registration")  # a no to these leaves later steps unasked


@dataclass(frozen=True)
class Onboarding:
    ends_true: bool
    texts: int
    driver_id: str


def onboard(player: Player, seed: int) -> Onboarding:
    """They answer what is asked, add news of a later step to a third of their texts, and sometimes digress.

    They never correct the assistant, and stop when it asks nothing more.
    """
    chance, wording, driver_id = random.Random(seed), _wording(), player.new_driver()
    steps = [step for step in player.project.settings.steps if ("answer", step.id, "yes") in wording]
    truth = {step.id: "yes" if step.id in _QUALIFYING or chance.random() < 0.75 else "no" for step in steps}
    truth["city"] = chance.choice([*player.project.settings.cities])
    untold, text, texts = [step.id for step in steps if ("news", step.id, "yes") in wording], "hi", 0
    while texts < _MOST_TEXTS:
        outcome, texts = player.say(driver_id, text), texts + 1
        if outcome.opts_out or not (asked := outcome.open_question):
            break
        untold = [step for step in untold if step != asked]
        if asked not in truth:
            text = "no thanks"
        elif chance.random() < 0.1:
            text = chance.choice(wording["aside", "-", "-"])
        else:
            text = chance.choice(wording["answer", asked, truth[asked]])
            if untold and asked != "consent" and chance.random() < 1 / 3:
                step = untold.pop(chance.randrange(len(untold)))
                text += chance.choice([". ", ", also ", " and "]) + chance.choice(wording["news", step, truth[step]])
    driver = player.store.driver(driver_id)
    assert driver
    return Onboarding(
        {"city": driver.city, **{step.id: driver.state(step) for step in steps}} == truth, texts, driver_id
    )


@cache
def _wording() -> dict[tuple[str, str, str], list[str]]:
    texts = defaultdict(list)
    for row in read_table(TURNS / "simulated_drivers.tsv", ["use", "step", "value", "text"]):
        texts[row["use"], row["step"], row["value"]].append(row["text"])
    return dict(texts)
