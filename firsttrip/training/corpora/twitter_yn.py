"""Twitter-YN (Mathur et al. 2023), setting a."""

from pathlib import Path

from firsttrip.training.corpora.source import Source
from firsttrip.training.pairs import Pair

SOURCE = Source("twitter_yn", "https://github.com/shivammathur33/twitter-yn")

_FILES = {"train": r"TR_a\.csv", "dev": r"TD_a\.csv"}
_LABELS = {"y": "yes", "py": "yes", "n": "no", "pn": "no", "uk": "middle"}


def read(corpora: Path, split: str) -> list[Pair]:
    rows = SOURCE.rows(corpora, _FILES[split])
    return [Pair(row["Main_tweet"].strip(), row["Reply_tweet"].strip(), _LABELS[row["gold_adj"]]) for row in rows]
