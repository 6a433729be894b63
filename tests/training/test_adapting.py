import pytest
from typer.testing import CliRunner

from firsttrip.cli.main import app
from firsttrip.training import adapting
from firsttrip.training.adapting import Comparison, Result, pairs_in_log
from firsttrip.training.metrics import share
from firsttrip.training.pairs import Pair, held_out
from firsttrip.yesno import AnswerInterpreter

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


def test_adapt_learns_from_a_log_without_labels_or_corpora(interpreter, log, tmp_path, monkeypatch):
    monkeypatch.delenv("FIRSTTRIP_CORPORA", raising=False)
    monkeypatch.setattr(adapting, "held_out", lambda split: held_out(split)[::8])
    result = CliRunner().invoke(app, ["adapt", str(log), "--output", str(tmp_path / "adapted"), "--m=2", "--n=14"])
    assert result.exit_code == 0, result.exception
    assert "before" in result.stdout
    adapted = AnswerInterpreter(tmp_path / "adapted")

    def gap(model):
        blue, red = (model.interpret("did you pack your map", f"its on the {c} shelf") for c in ("blue", "red"))
        return blue.probabilities["yes"] - red.probabilities["yes"]

    assert gap(adapted) > gap(interpreter)
    assert adapted.interpret("Have you uploaded your insurance?", "i'd have to check").label == "middle"


def test_a_log_with_too_few_answers_is_refused(write, tmp_path):
    log = write("driver_id,sender,time,text\na,agent,2026-01-01,Hi")
    assert "gives 0 pairs" in str(CliRunner().invoke(app, ["adapt", str(log), "-o", str(tmp_path / "out")]).exception)


def test_staffs_labels_overrule_distant_ones():
    found = [Pair("Sent it?", "yeah no", "yes"), Pair("Sent it?", "yep", "yes"), Pair("Sent it?", "nope", "no")]
    pairs = adapting.training_pairs(found, [Pair("Sent it?", "Yeah, no.", "no")], set(), 100)
    assert sorted((pair.answer, pair.label) for pair in pairs) == [("Yeah, no.", "no"), ("nope", "no"), ("yep", "yes")]


@pytest.mark.parametrize(("right", "wrong", "worse"), [(95, 1, False), (90, 1, True), (96, 4, True)])
def test_a_worse_model_is_noticed(right, wrong, worse):
    before, after = Result(share(95, 100), share(1, 100)), Result(share(right, 100), share(wrong, 100))
    assert Comparison("pairs", before, after).is_worse == worse
