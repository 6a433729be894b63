from collections import Counter

import pytest

from firsttrip import paths
from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.experiments.assignment import assign, join, register, treatment
from firsttrip.project.settings import Experiment, Settings
from firsttrip.store.database import Store
from firsttrip.store.record import Driver

PLAIN, WARM = {"approved": True}, {"politeness": 0.9, "positivity": 0.4}


def experiment(name="one", outcome="reply", **arms):
    return Experiment(name=name, outcome=outcome, arms=arms or {"plain": PLAIN, "warm": WARM})


def test_drivers_split_by_weight_and_independently_in_two_experiments():
    arms = {"plain": PLAIN, "closed": WARM | {"weight": 0}, "warm": WARM | {"weight": 3}}
    both = [experiment(name, **arms) for name in ("one", "two")]
    counts = Counter(tuple(assign(each, str(number)) for each in both) for number in range(8000))
    expected = {("plain", "plain"): 500, ("plain", "warm"): 1500, ("warm", "plain"): 1500, ("warm", "warm"): 4500}
    assert counts == pytest.approx(expected, abs=120)


def test_an_arm_is_stored_at_first_exposure_and_outlasts_a_change_of_weight():
    settings, driver = Settings.load(paths.PROJECT / "settings.yml"), Driver("d", now())

    def wording(is_spoken_to, **arms):
        if is_spoken_to:
            join(driver, experiment(**arms), now())
        return vars(treatment(driver, settings.copy(update={"experiment": experiment(**arms)})))

    assert (wording(False)["arm"], driver.exposures) == (None, [])
    assert wording(True, plain=PLAIN | {"weight": 0}, warm=WARM) == {"arm": "warm", "levels": WARM}
    assert wording(True, plain=PLAIN, warm=WARM | {"weight": 0})["arm"] == "warm"
    assert [exposure.shares for exposure in driver.exposures] == [{"plain": 0, "warm": 1}]


@pytest.mark.parametrize(
    ("changed", "key"),
    [
        (experiment(plain=PLAIN, warm=WARM | {"politeness": 0.8}), "arms.warm"),
        (experiment(plain=PLAIN, hot=WARM), "arms.warm"),
        (experiment(warm=WARM, plain=PLAIN), "control"),
        (experiment(outcome="steps"), "outcome"),
    ],
)
def test_a_design_cannot_change_under_its_name(tmp_path, changed, key):
    register(store := Store(f"sqlite:///{tmp_path / 'db'}"), experiment())
    with pytest.raises(InputError, match=key):
        register(store, changed)
    register(store, changed.copy(update={"name": "two"}))
    register(store, experiment(plain=PLAIN | {"weight": 9}, warm=WARM, added=WARM))


def test_an_arm_needs_both_levels(write):
    declared = "\nexperiment: {name: a, outcome: reply, arms: {x: {approved: true}, y: {politeness: 1}}}"
    with pytest.raises(InputError, match=r"experiment\.arms\.y: give both"):
        Settings.load(write((paths.PROJECT / "settings.yml").read_text() + declared, "settings.yml"))
