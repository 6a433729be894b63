from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.text import dates

TUESDAY = date(2027, 1, 5)


@pytest.mark.parametrize(
    ("text", "ages"),
    [
        ("34", (34, 34)),
        ("twenty-two", (22, 22)),
        ("2006", (20, 21)),
        ("'98", (28, 29)),
        ("3/14/09", (17, 17)),
        ("3/14/65", (61, 61)),
        ("jan 5th 2006", (21, 21)),
        ("jan 6 2006", (20, 20)),
        ("march 1990", (36, 36)),
        ("feb 2006", (20, 20)),
    ],
)
def test_an_age(text, ages):
    assert dates.age(text, TUESDAY) == dates.Years(*ages)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tmrw", 6),
        ("friday", 8),
        ("tues", 12),
        ("next thurs", 14),
        ("this weekend", 10),
        ("in two weeks", 19),
        ("the 20th", 20),
        ("1/9", 9),
        ("tonight", 5),
    ],
)
def test_a_coming_day(text, day):
    assert dates.coming_day(text, TUESDAY) == date(2027, 1, day)


@pytest.mark.parametrize(
    ("text", "days"),
    [("got it in november 2026", [61]), ("a year and 2 weeks", [365, 14]), ("a 2012 prius, 21 years old", [])],
)
def test_lengths_of_time(text, days):
    assert [round(each) for each in dates.spans(text, TUESDAY)] == days


@given(
    st.lists(st.sampled_from([*"0123456789/- ", "in ", "next ", "feb ", "th", "year", "2027", "99999", "²"])).map(
        "".join
    )
)
def test_any_text_gives_a_day_that_has_not_passed_or_none(text):
    dates.age(text, TUESDAY)
    assert (dates.coming_day(text, TUESDAY) or TUESDAY) >= TUESDAY
