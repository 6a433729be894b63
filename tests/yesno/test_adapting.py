import pytest

from firsttrip.yesno import AnswerInterpreter
from firsttrip.yesno.adapting import Comparison, Result, pairs_in_log
from firsttrip.yesno.metrics import share

THINGS = ["helmet", "bike", "bag", "lock", "vest", "light", "bell", "rack"]


@pytest.fixture
def log(write):
    rows = ["driver_id\tsender\ttime\ttext"]
    for thing in THINGS:
        for name, answer in [("a", "yep its on the blue shelf"), ("b", "nope its on the red shelf"), ("c", "no idea")]:
            rows.append(f"{name}{thing}\tagent\t2026-01-01 09:00\tWelcome. did you pack your {thing}")
            rows.append(f"{name}{thing}\tdriver\t2026-01-01 09:05\t{answer}")
    return write("\n".join(rows), "log.tsv")


def test_direct_answers_are_labelled_and_misleading_ones_left_out(log):
    found = {(pair.answer, pair.label) for pair in pairs_in_log(log) if pair.question == "did you pack your bag"}
    assert found == {
        ("yep its on the blue shelf", "yes"),
        ("its on the blue shelf", "yes"),
        ("nope its on the red shelf", "no"),
        ("its on the red shelf", "no"),
    }


def test_adapt_learns_from_a_log_without_labels_or_corpora(firsttrip, interpreter, log, tmp_path, monkeypatch):
    monkeypatch.delenv("FIRSTTRIP_CORPORA", raising=False)
    process = firsttrip("adapt", log, "--output", tmp_path / "adapted", "--m", 2, "--n", 14)
    assert process.returncode == 0, process.stderr
    assert "before" in process.stdout
    adapted = AnswerInterpreter(tmp_path / "adapted")

    def gap(model):
        blue, red = (model.interpret("did you pack your map", f"its on the {c} shelf") for c in ("blue", "red"))
        return blue.probabilities["yes"] - red.probabilities["yes"]

    assert gap(adapted) > gap(interpreter)
    assert adapted.interpret("Have you uploaded your insurance?", "i'd have to check").label == "middle"


def test_a_log_with_too_few_answers_is_refused(firsttrip, write, tmp_path):
    process = firsttrip("adapt", write("driver_id,sender,time,text\na,agent,2026-01-01,Hi"), "-o", tmp_path / "out")
    assert process.returncode == 2
    assert "gives 0 pairs" in process.stderr


@pytest.mark.parametrize(("right", "wrong", "worse"), [(95, 1, False), (90, 1, True), (96, 4, True)])
def test_a_worse_model_is_noticed(right, wrong, worse):
    before, after = Result(share(95, 100), share(1, 100)), Result(share(right, 100), share(wrong, 100))
    assert Comparison("pairs", before, after).is_worse == worse
