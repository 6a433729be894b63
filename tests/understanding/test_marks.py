import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.training.turns import LabelledTurn, read_flows
from firsttrip.understanding import facts
from firsttrip.understanding.marks import without_close_marks


@pytest.mark.parametrize(
    ("step", "text", "recorded"),
    [
        ("city_test", "65%", {}),
        ("city_test", "got a 70", {}),
        ("city_test", "Seventy two percent", {}),
        ("city_test", "got fifteen out of twenty", {}),
        ("city_test", "got 14 out of 20", {}),
        ("city_test", "i scored a 75, did i pass", {}),
        ("city_test", "72 percent is that passing?", {}),
        ("license", "yes. and got 17/20 on the quiz", {"license": "yes"}),
        ("city_test", "got a 95", {"city_test": "yes"}),
        ("city_test", "passed with 85%", {"city_test": "yes"}),
        ("city_test", "got a 60 so i gotta redo it", {"city_test": "no"}),
        ("city_test", "yep took me 55 minutes", {"city_test": "yes"}),
        ("age", "im 62", {"age": "yes"}),
    ],
)
def test_a_mark_that_may_pass_or_fail_records_nothing_by_itself(understander, step, text, recorded):
    found = understander.understand(text, LabelledTurn("rides", "", step, (), "", ()).context(read_flows()["rides"]))
    assert {each.step: each.value for each in found if isinstance(each, facts.StepAnswer) and each.sure} == recorded


@given(st.integers(0, 100), st.sampled_from(["{}%", "{} percent", "{}/100", "{} out of 100", "a {}"]))
def test_only_marks_near_a_usual_pass_mark_are_hidden(mark, spelling):
    text = f"got {spelling.format(mark)}."
    assert without_close_marks(text) == ("got an unknown score." if 50 < mark < 90 else text)


@pytest.mark.parametrize("text", ["took it 12/20/26", "at 9:55", "it cost $75", "call 555-0175", "5 out of 0"])
def test_other_numbers_are_left(text):
    assert without_close_marks(text) == text
