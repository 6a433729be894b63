from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.text import finding_dates, finding_values

TODAY = date(2027, 1, 1)  # a Friday


def days(text, forward=True, ends=False):
    return [[day.isoformat() for day in found.readings] for found in finding_dates.find(text, TODAY, forward, ends)]


@pytest.mark.parametrize(
    ("text", "options", "found"),
    [
        ("good through next march", {"ends": True}, [["2027-03-31"]]),
        ("in march", {}, [[]]),
        ("3/4/28", {}, [["2028-03-04", "2028-04-03"]]),
        ("issued 5/22/26 expires 5/22/28", {}, [["2026-05-22"], ["2028-05-22"]]),
        ("monday, march 1", {}, [["2027-03-01"]]),
        ("not monday, thursday", {}, [["2027-01-04"], ["2027-01-07"]]),
        ("the twenty second of november 85", {"forward": False}, [["1985-11-22"]]),
        ("in 2 weeks", {}, [["2027-01-15"]]),
        ("feb 30 2028", {}, [[]]),
        ("i may have 2 cars", {}, []),
    ],
)
def test_dates(text, options, found):
    assert days(text, **options) == found


@pytest.mark.parametrize(
    ("kind", "text", "found"),
    [
        ("number", "twenty five hrs, $18.50/hr", ["25", "18.5"]),
        ("number", "12 and ten miles", ["12", "10"]),
        ("number", "two hundred and fifty", ["250"]),
        ("number", "year and a half", ["1.5"]),
        ("number", "40k, call 512-555-0134", ["40000"]),
        ("email", "its J.Doe@Example.com.", ["j.doe@example.com"]),
        ("email", "t underscore lee at example dot com", ["t_lee@example.com"]),
        ("phone", "five one two five five five oh one six four", ["+15125550164"]),
        ("phone", "area code 737 then 555 0126", ["+17375550126"]),
        ("phone", "555-0126", []),
    ],
)
def test_values(kind, text, found):
    assert [each.value for each in finding_values.FINDERS[kind](text, "US")] == found


@given(st.dates(date(1950, 1, 1), date(2080, 1, 1)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%m/%d/%Y"]))
def test_a_whole_date_is_found_however_it_is_spelt(day, form):
    [readings] = days(f"its {day:{form}} i think")
    assert day.isoformat() in readings


WORDS = [
    "0",
    "31",
    "99",
    "0000",
    "9999",
    "/",
    "-",
    ".",
    " ",
    "may",
    "next",
    "in",
    "years",
    "ago",
    "th",
    "the",
    "@",
    "k",
]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.lists(st.sampled_from(WORDS)).map("".join) | st.text())
def test_no_text_breaks_a_finder(text):
    assert all(len(readings) <= 3 for readings in days(text, ends=True) + days(text, forward=False))
    assert all(each.value for find in finding_values.FINDERS.values() for each in find(text, "US"))
