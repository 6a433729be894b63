import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.text.segments import count_segments
from firsttrip.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It costs $4.50.", "Pay at example.com/a.b today!", "Ready?"],
        ["Ask Dr. Lee at 5 Main St. in the U.S. office.", "Bring form No. 4."],
        ["Come at 9 a.m. on Monday.", "We close at 5 p.m.", "Be early."],
        ["no.", "not yet"],
    ],
)
def test_sentences_are_split_where_a_reader_would(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(st.text("ab A.?!\n"))
def test_splitting_loses_nothing_but_space(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "segments"),
    [("a" * 160, 1), ("a" * 161, 2), ("a" * 307, 3), ("{" * 81, 2), ("’" * 70, 1), ("a" * 69 + "👍", 2)],
    ids=lambda value: ascii(value)[:12],
)
def test_segments(text, segments):
    assert count_segments(text) == segments
