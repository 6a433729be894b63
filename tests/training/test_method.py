import random

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from firsttrip.inference.model import softmax
from firsttrip.training import augmenting, distant, metrics
from firsttrip.training.blending import Blend
from firsttrip.training.calibration import best_temperature
from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.pairs import Pair
from firsttrip.yesno import Reading


@pytest.mark.parametrize(
    ("answer", "labels"),
    [
        ("Yeah, on Monday.", ["yes"]),
        ("Well. Nope.", ["no"]),
        ("Hm. Well. No.", []),
        ("yes and no", []),
        ("I know nothing", []),
    ],
)
def test_keywords_in_the_first_two_sentences_give_the_label(answer, labels):
    dialogue = Dialogue("1", (Utterance("agent", "Did you send it?"), Utterance("driver", answer)))
    found = distant.label_direct_answers(distant.questions_and_answers([dialogue], distant.by_words))
    assert [pair.label for pair in found] == labels


@pytest.mark.parametrize(
    ("answer", "misleads"),
    [("no problem, sent it", True), ("not really sure", True), ("yeah I’ll do it", True), ("yes, sent", False)],
)
def test_misleading_keywords(answer, misleads):
    assert distant.has_misleading_keyword(answer) == misleads


def test_balancing():
    pairs = [Pair("q", str(number), "yes" if number > 2 else "no") for number in range(20)]
    assert [pair.label for pair in distant.balance(pairs)] == ["yes"] * 3 + ["no"] * 3
    assert len(distant.balance(pairs, limit=4)) == 4


def test_blending_phases_out_the_old_rows():
    epochs = Blend(alpha=0.5, m=3, n=2).epochs(np.arange(100), np.arange(100, 110))
    assert [int((rows < 100).sum()) for rows in epochs] == [100, 50, 25, 0, 0]
    assert all((rows >= 100).sum() == 10 for rows in epochs)


def test_mcnemar_agrees_with_statsmodels():
    first, second = ["yes"] * 30 + ["no"] * 10, ["yes"] * 18 + ["no"] * 12 + ["yes"] * 3 + ["no"] * 7
    assert metrics.mcnemar(["yes"] * 40, first, second) == pytest.approx(mcnemar([[18, 12], [3, 7]]).pvalue)


def test_scores_worked_out_by_hand():
    scores = metrics.score(["yes", "yes", "no", "middle"], ["yes", "no", "no", "no"])
    assert scores.f1_by_label == pytest.approx({"yes": 2 / 3, "no": 1 / 2, "middle": 0})
    assert scores.weighted_f1.value == pytest.approx((2 * 2 / 3 + 1 / 2) / 4)
    assert scores.majority_f1 == pytest.approx(2 / 3 / 2)


def test_a_confident_reading_of_a_true_middle_is_wrong():
    readings = [Reading("yes", {}, confident) for confident in (True, True, False)]
    wrong, covered = metrics.confidence(["yes", "middle", "no"], readings)
    assert (wrong.value, covered.value) == (0.5, 0.5)


def test_calibration_finds_a_planted_temperature():
    chance = np.random.default_rng(0)
    logits = chance.normal(0, 4, (4000, 3))
    true = np.array([chance.choice(3, p=odds) for odds in softmax(logits / 2)])
    assert best_temperature(logits, true) == pytest.approx(2, abs=0.15)


def test_templated_ages_have_the_right_label():
    pairs = augmenting.thresholds(3000, random.Random(0))
    ages = [(int(p.answer), p.label) for p in pairs if p.question == "Are you 21 or older?" and p.answer.isdigit()]
    assert {label for _, label in ages} == {"yes", "no"}
    assert all((age >= 21) == (label == "yes") for age, label in ages)
