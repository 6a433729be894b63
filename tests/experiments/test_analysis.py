"""The statistics, on simulated drivers."""

from dataclasses import replace

import numpy as np
import pytest

from firsttrip.experiments import page
from firsttrip.experiments.analysis import analyse, compare, drivers_needed
from firsttrip.experiments.subjects import Planned, Subjects
from firsttrip.files.times import DAY


def simulated(random, count, rates, days=30, split=None, planned=None, tones=(0.4, 0.8, 0.9), opt_outs=(0.02,) * 3):
    even = [1 / len(rates)] * len(rates)
    arm = random.choice(len(rates), count, p=split or even)
    values = {key: (random.random(count) < np.take(rates, arm)) * 1.0 for key in ("reply", "first_trip")}
    values |= {
        "steps": random.integers(0, 10, count) * 1.0,
        "opt_out": (random.random(count) < np.take(opt_outs, arm)) * 1.0,
    }
    values |= {"politeness": random.normal(np.take(tones, arm), 0.1), "positivity": random.normal(0.1, 0.02, count)}
    times, names = random.uniform(0, days * DAY, count), [*"abc"][: len(rates)]
    return Subjects("test", "reply", names, [planned or even], arm, 0 * arm, times, values, (days + 8) * DAY)


def differs(results):
    return any(result.lift and result.lift.low * result.lift.high > 0 for result in results)


@pytest.mark.parametrize(("rates", "tests"), [((0.5, 0.5), 1000), ((0.05, 0.05, 0.05), 300)])
def test_a_a_tests_looked_at_daily_rarely_declare_a_winner(rates, tests):
    random, winners = np.random.default_rng(0), 0
    for _ in range(tests):
        subjects = simulated(random, 6000, rates)
        winners += any(differs(compare(subjects, "reply", day * DAY)) for day in range(1, 32))
    print(f"{winners} of {tests} declared a winner")
    assert 0 < winners <= 0.05 * tests


@pytest.mark.parametrize(("rates", "power"), [((0.5, 0.55), 0.8), ((0.1, 0.14, 0.1), 0.9)])
def test_a_planted_lift_is_found_at_the_stated_rate(rates, power):
    count = len(rates) * drivers_needed("reply", rates[0], rates[1] - rates[0], 0, len(rates), power)
    random = np.random.default_rng(1)
    found = np.mean([compare(simulated(random, count, rates), "reply", 99 * DAY)[1].lift.low > 0 for _ in range(1000)])
    print(f"found in {found:.1%} with {count} drivers")
    assert found == pytest.approx(power, abs=0.035)


@pytest.mark.parametrize(
    ("options", "winner", "verdict"),
    [
        ({"count": 40, "rates": (0.1, 0.9)}, None, "too early: each arm needs 30"),
        ({"count": 400, "rates": (0.5, 0.5)}, None, "too early to tell"),
        ({"count": 20_000, "rates": (0.5, 0.5)}, None, "though none does by more than"),
        ({"count": 3000, "rates": (0.5, 0.5, 0.3)}, None, "though c does worse"),
        ({"count": 6000, "rates": (0.5, 0.6)}, "b", "Arm b beats a on reply within 24 hours by"),
        ({"count": 6000, "rates": (0.6, 0.5)}, "a", "Keep a"),
        ({"count": 400_000, "rates": (0.5, 0.5)}, None, "No arm beats a"),
        ({"count": 6000, "rates": (0.5, 0.6), "split": [0.54, 0.46]}, None, "not split between the arms as planned"),
        ({"count": 6000, "rates": (0.5, 0.6), "tones": (0.5, 0.5)}, None, "tone did not differ"),
        ({"count": 6000, "rates": (0.5, 0.6), "opt_outs": (0.02, 0.08)}, None, "also raises opt-outs"),
        ({"count": 6000, "rates": (0.5, 0.5), "opt_outs": (0.02, 0.08)}, None, "Stop b"),
    ],
)
def test_verdicts(options, winner, verdict):
    report = analyse(simulated(np.random.default_rng(2), **options))
    assert (report.winner, verdict in report.verdict) == (winner, True), report.verdict


@pytest.mark.parametrize(
    ("options", "kind", "named"),
    [
        ({"rates": (0.5, 0.6, 0.62)}, "result", ["Arm b beats a", "Arm c beats a"]),
        ({"rates": (0.5, 0.6, 0.5), "opt_outs": (0.02, 0.08, 0.08)}, "warning", ["also raises", "c raises opt-outs"]),
        ({"rates": (0.5, 0.6, 0.4)}, "result", ["Arm b beats a", "Arm c does worse"]),
        ({"rates": (0.5, 0.6, 0.6), "split": [0.4, 0.3, 0.3]}, "warning", ["Do not trust"]),
    ],
)
def test_a_verdict_covers_every_arm_and_a_warning_looks_like_one(options, kind, named):
    report = analyse(simulated(np.random.default_rng(2), 12_000, **options))
    assert [words for words in named if words not in report.verdict] == [], report.verdict
    assert f'class="verdict {kind}"' in page.render(report)


def test_a_closed_arm_of_a_few_drivers_holds_up_no_verdict():
    split = [0.49985, 0.49985, 0.0003]
    subjects = simulated(np.random.default_rng(2), 40_000, (0.6, 0.5, 0.5), split=split, planned=split)
    report = analyse(replace(subjects, plan={"c": Planned(None, 0)}))
    assert (report.winner, report.verdict.endswith("Arm c was closed with too few drivers to judge.")) == ("a", True)


def test_on_the_first_day_it_says_how_many_wait_and_until_when():
    subjects = simulated(np.random.default_rng(2), 85, (0.5, 0.5), days=0)
    assert (
        "85 are waiting for theirs, the last until 1970-01-02 00:00 UTC" in analyse(replace(subjects, as_of=9)).verdict
    )


def test_a_change_of_weight_while_rates_drift_makes_no_winner():
    random = np.random.default_rng(3)
    periods = [
        simulated(random, 20_000, (rate, rate), split=split) for rate, split in ((0.3, [0.9, 0.1]), (0.7, [0.5, 0.5]))
    ]
    arm = np.concatenate([period.arm for period in periods])
    values = {key: np.concatenate([period.values[key] for period in periods]) for key in periods[0].values}
    both = Subjects(
        "", "reply", [*"ab"], [[0.9, 0.1], [0.5, 0.5]], arm, np.repeat([0, 1], 20_000), 0.0 * arm, values, 9 * DAY
    )
    report = analyse(both)
    control, treated = report.results[:2]
    assert treated.mean - control.mean > 0.15
    assert treated.lift.low < 0 < treated.lift.high
    assert not report.is_skewed


def test_a_closed_arm_that_stays_undecided_holds_up_no_verdict():
    split = [0.4995, 0.4995, 0.001]
    subjects = simulated(np.random.default_rng(2), 40_000, (0.6, 0.5, 0.6), split=split, planned=split)
    assert analyse(replace(subjects, plan={"c": Planned(None, 0)})).winner == "a"


def test_an_experiment_that_has_ended_is_not_too_early():
    report = analyse(replace(simulated(np.random.default_rng(2), 200, (0.5, 0.5)), has_ended=True))
    assert report.verdict.startswith("It ended with too few drivers")
