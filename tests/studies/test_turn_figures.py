import json

import pytest

from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.studies import players, turn_figures, turn_scores
from firsttrip.training.turns import TURNS, LabelledTurn, read_turns


@pytest.mark.parametrize(
    ("message", "facts", "faults"),
    [
        ("yes", "license=yes", []),
        ("yes", "", ["wrong record: license=yes"]),
        ("yes", "license=yes insurance=no", ["missed insurance"]),
        ("when is payday", "faq:faq_tips", ["wrong answer: utter_faq_payday", "missed answer: faq_tips"]),
        (
            "whats the minimum age",
            "faq:faq_min_age@chicago",
            ["wrong answer: utter_faq_min_age", "missed answer: faq_min_age"],
        ),
        ("STOP", "", ["false opt-out"]),
        ("hi", "opt_out person", ["missed opt-out", "missed person"]),
    ],
)
def test_each_kind_of_fault_is_counted(understander, message, facts, faults):
    with players.Direct(Project.load(), understander) as player:
        turn = LabelledTurn("", "", "license", (), message, tuple(facts.split()))
        assert turn_scores.play(player, turn).faults == faults


def test_a_mistyped_fact_is_refused_with_its_line(write):
    with pytest.raises(InputError, match="line 2: 'license:yes' is not a fact"):
        read_turns(write("open,message,facts\nlicense,yep,license:yes"))


@pytest.mark.parametrize("row", ["licence,yep,license=yes", "license,yep,licence=yes"])
def test_a_mistyped_step_is_refused_before_anything_is_played(write, row):
    with pytest.raises(InputError, match=r"line 2: licence is no step.*Use one of age, "):
        turn_figures.run(None, Project.load(), read_turns(write(f"open,message,facts\n{row}")))


def test_no_held_out_flow_is_trained_on():
    trained = {turn.flow for file in (TURNS / "train").glob("*.tsv") for turn in read_turns(file)}
    test = read_turns(TURNS / "test.tsv")
    assert len(trained) > 40 and 3 * sum(turn.flow not in trained for turn in test) >= len(test) >= 1000


@pytest.mark.slow
def test_a_teams_own_file_is_played_through_serve(firsttrip, write, tmp_path):
    file = write("Open;Message;Facts\nlicense;sent it monday;license=yes\nage;im 19;age=yes\n")
    process = firsttrip("evaluate", "turns", file, "--faults", tmp_path / "faults.jsonl", "--drivers", 1)
    assert "| Turns that write a wrong record | 1 of 2 |" in process.stdout and "simulated drivers" in process.stdout
    assert json.loads((tmp_path / "faults.jsonl").read_text())["faults"] == ["wrong record: age=no"]
