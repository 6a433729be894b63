from datetime import datetime, timezone

import pytest

from firsttrip.errors import InputError
from firsttrip.tables import Row
from firsttrip.times import read_times


def read(*texts):
    return read_times([Row("log", {"time": text}) for text in texts], "time")


@pytest.mark.parametrize(
    "texts",
    [
        ["2026-03-04T15:30:00Z"],
        ["2026-03-04 10:30-05:00"],
        ["March 4, 2026 10:30 AM EST"],
        ["4 Mar 2026 15:30"],
        ["1772638200"],
        ["3/4/2026 3:30 pm", "3/25/2026"],
        ["04.03.2026 15:30", "25.03.2026"],
        ["2026-03-04 15:30", "25/03/2026"],
    ],
)
def test_spellings_of_one_time(texts):
    assert read(*texts)[0] == datetime(2026, 3, 4, 15, 30, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["3/4/2026"], "cannot tell day from month"),
        (["25/3/2026", "3/25/2026"], "cannot tell day from month"),
        (["15:30"], "lacks a year"),
        (["soon"], "not a date"),
        (["2026-03-04 15:30 CEST"], "not a date"),
    ],
)
def test_a_doubtful_time_is_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        read(*texts)
