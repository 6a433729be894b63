"""Customer Support on Twitter (Thought Vector 2017): Spotify's agents and their customers, as a log."""

from datetime import datetime
from pathlib import Path

import numpy as np

from firsttrip.files.log import Labels, Log
from firsttrip.training.corpora.source import Source

SOURCE = Source("twcs", "https://www.kaggle.com/datasets/thoughtvector/customer-support-on-twitter")

_AGENT = "SpotifyCares"


def read(corpora: Path) -> Log:
    """An agent's tweet belongs to the customer whom it names first. Only customers' replies to the agent count."""
    rows = SOURCE.rows(corpora, r"twcs\.csv")
    by_agent = {row["tweet_id"] for row in rows if row["author_id"] == _AGENT}
    kept = []
    for row in rows:
        named = row["text"].split(" ", 1)[0]
        if row["author_id"] == _AGENT and named.startswith("@") and named[1:].isdigit():
            kept.append((named[1:], row))
        elif row["inbound"] == "True" and row["in_response_to_tweet_id"] in by_agent:
            kept.append((row["author_id"], row))
    return Log(
        Labels.of([customer for customer, _ in kept]),
        np.array([row["author_id"] == _AGENT for _, row in kept]),
        np.array([datetime.strptime(row["created_at"], "%a %b %d %H:%M:%S %z %Y").timestamp() for _, row in kept]),
        Labels.of([row["text"] for _, row in kept]),
        {},
    )
