import math
from datetime import datetime, timezone

import pytest

from firsttrip.errors import InputError
from firsttrip.files.tables import read_columns
from firsttrip.files.times import read_times


@pytest.fixture
def read(write):
    return lambda *texts: read_times(read_columns(write("\n".join(["time", *texts])), ["time"]), ["time"])[0]


@pytest.mark.parametrize(
    "texts",
    [
        ["2026-03-04T15:30:00Z"],
        ["2026-03-04 10:30-05:00"],
        ["March 4, 2026 10:30 AM EST"],
        ["4 Mar 2026 15:30"],
        ["1772638200"],
        ["1772638200000"],
        ["46085.645833333"],
        ["Wed Mar 04 15:30:00 +0000 2026"],
        ["Wed Mar 04 2026 09:30:00 GMT-0600 (Central Standard Time)"],
        ["3/4/2026 3:30 pm", "3/25/2026"],
        ["04.03.2026 15:30", "25.03.2026"],
        ["2026-03-04 15:30", "25/03/2026", "2026-03-26"],
        ["4. 3. 2026 15:30", "25. 3. 2026 9:00"],
        ["04/03/26 15:30", "25/03/26 09:00", "25/03/25"],
        ["15:30 04/03/2026", "09:00 25/03/2026"],
    ],
)
def test_spellings_of_one_time(read, texts):
    assert read(*texts)[0] == datetime(2026, 3, 4, 15, 30, tzinfo=timezone.utc).timestamp()


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["3/4/2026"], "cannot tell day from month"),
        (["25/3/2026", "3/25/2026"], "cannot tell day from month"),
        (["2026-04-03 15:30", "25/03/2026"], "swapped day and month"),
        (["26/03/04 15:30", "26/03/05 09:00"], "cannot tell year from day"),
        (["15:30"], "lacks a year"),
        (["soon"], "not a date"),
        (["2026-03-04 15:30 CEST"], "not a date"),
    ],
)
def test_a_doubtful_time_is_refused(read, texts, cause):
    with pytest.raises(InputError, match=cause):
        read(*texts)


def test_another_column_settles_day_and_month(write):
    table = read_columns(write("time,signup\n04/03/2026,25/02/2026\n04/03/2026,N/A"), ["time", "signup"])
    times, signups = read_times(table, ["time", "signup"])
    assert times[0] - signups[0] == 7 * 86400
    assert math.isnan(signups[1])
