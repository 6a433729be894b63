"""A conversation log of simulated drivers, whose replies depend on the agents' measured tone by planted amounts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

PLANTED = {"politeness": 0.05, "positivity": -0.04}

_PARTS = (
    ("", "Hi. ", "Thanks for your patience. ", "Great news! ", "Congrats! ", "Sorry about that. "),
    ("Send", "Please send", "Could you please send", "Why did you not send", "You need to send"),
    (" your license", " a clear photo of your registration", " the insurance card for your car"),
    (".", " today?", ". You are doing great!", ". Thank you, we appreciate it.", "? Good luck!"),
)


def agent_texts(count: int, random: np.random.Generator) -> list[str]:
    return ["".join(parts) for parts in zip(*(random.choice(part, count) for part in _PARTS), strict=True)]


def simulate(texts: Sequence[str], scores: np.ndarray, drivers: int, random: np.random.Generator) -> pd.DataFrame:
    """Each text is sent once, two days after the driver's last, so that a reply belongs to one message."""
    count = len(texts)
    driver = np.sort(random.integers(0, drivers, count))
    signup = np.datetime64("2026-01-01T00:00:00") + random.integers(0, 300 * 86400, drivers)
    sent = signup[driver] + (pd.Series(driver).groupby(driver).cumcount().to_numpy() * 2 + 1) * 86400
    tone = ((scores - scores.mean(0)) / scores.std(0)) @ list(PLANTED.values())
    replied = random.random(count) < 0.5 + random.uniform(-0.2, 0.2, drivers)[driver] + tone
    trip = np.where(
        random.random(drivers) < 0.4, signup + random.integers(1, 20 * 86400, drivers), np.datetime64("NaT")
    )
    about = {"age": random.integers(21, 70, drivers), "city": random.choice([f"City {n}" for n in range(12)], drivers)}
    agent = pd.DataFrame({"driver_id": driver, "sender": "agent", "time": sent, "text": texts})
    replies = agent[replied].assign(sender="driver", text="ok")
    replies["time"] += pd.to_timedelta(random.integers(1, 86400, len(replies)), "s")
    known = pd.DataFrame({**about, "signup_time": signup, "first_trip_time": trip})
    return pd.concat([agent, replies]).join(known, on="driver_id").sort_values("time", ignore_index=True)
