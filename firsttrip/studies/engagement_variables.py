"""The variables of Study 1 (Wang et al. 2020, sections 4.1 and 4.2): one row to each agent message."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from firsttrip.errors import InputError
from firsttrip.files.log import Log
from firsttrip.files.times import DAY

Score = Callable[[Sequence[str]], np.ndarray]


def variables(log: Log, score: Score) -> pd.DataFrame:
    """Raw values, in order of driver and time. A column that the log cannot give is left out.

    A window includes its last moment. A driver's message at the very time of the agent's counts as earlier.
    """
    if not log.by_agent.any():
        raise InputError("The log has no message whose sender is agent. Export both sides of each conversation.")
    if not (log.time % DAY).any() and pd.DataFrame({"driver": log.driver.codes, "day": log.time}).duplicated().any():
        raise InputError(
            "The log's times have no time of day, so a reply cannot be told from an earlier message. "
            "Export it with hours and minutes."
        )
    order = np.lexsort((log.text.codes, log.by_agent, log.time, log.driver.codes))
    driver, time, by_agent = log.driver.codes[order], log.time[order], log.by_agent[order]
    next_written = pd.Series(np.where(by_agent, np.nan, time)).groupby(driver).bfill().to_numpy()
    written_before = pd.Series(~by_agent).groupby(driver).cumsum().to_numpy()
    used, text = np.unique(log.text.codes[order][by_agent], return_inverse=True)
    texts = [log.text.names[code] for code in used]
    if not any(texts):
        raise InputError(
            "The text of every agent message is blank, so there is no tone to measure. Export the log with its texts."
        )
    politeness, positivity = score(texts)[text].T
    sent = time[by_agent]
    frame = pd.DataFrame(
        {
            "driver": driver[by_agent],
            "time": sent,
            "text": pd.Categorical.from_codes(text, texts),
            "response": next_written[by_agent] - sent <= DAY,
            "driver_messages": written_before[by_agent],
            "length": np.array([len(each) for each in texts])[text],
            "politeness": politeness,
            "positivity": positivity,
        }
    )
    about = {name: _filled(values[order], driver)[by_agent] for name, values in log.about.items()}
    for name in ("age", "city"):
        if name in about:
            frame[name] = about[name]
    if "signup_time" in about:
        frame["days_since_signup"] = np.maximum(sent - about["signup_time"], 0) / DAY
    if "first_trip_time" in about:
        frame["days_to_first_trip"] = (about["first_trip_time"] - sent) / DAY
        frame["first_trip"] = frame["days_to_first_trip"].between(0, 7)
    frame.attrs["doubts"] = list(_doubts(driver, time, by_agent, about))
    return frame


def _doubts(driver: np.ndarray, time: np.ndarray, by_agent: np.ndarray, about: dict[str, np.ndarray]) -> Iterator[str]:
    """What a log that has been through a spreadsheet may have lost."""
    ties = (by_agent[1:] & ~by_agent[:-1] & (driver[1:] == driver[:-1]) & (time[1:] == time[:-1])).sum()
    if ties and not (time % 60).any():
        yield (
            f"The times have no seconds, and {ties:,} agent messages share their minute with a driver's, which counts "
            "as earlier and not as a reply. Export the log with seconds."
        )
    if "first_trip_time" in about and not np.nansum(about["first_trip_time"] % DAY):
        yield "first_trip_time has no time of day, so that day's messages count as sent after the trip."
    if "signup_time" in about and (early := (time[by_agent] < about["signup_time"]).sum()):
        yield f"{early:,} messages came before the driver's signup_time, and count as sent at it."


def _filled(values: np.ndarray, driver: np.ndarray) -> np.ndarray:
    """What is known of a driver may stand in only one of their rows."""
    series = pd.Series(values)
    return series.fillna(series.groupby(driver).transform("first")).to_numpy()
