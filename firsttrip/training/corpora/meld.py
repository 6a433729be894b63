"""Friends dialogues from MELD (Poria et al. 2019). For studies only."""

from itertools import groupby
from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.source import Source

SOURCE = Source("meld", "https://github.com/declare-lab/MELD")


def read(corpora: Path) -> list[Dialogue]:
    rows = SOURCE.rows(corpora, r"(train|dev|test)_sent_emo\.csv")
    return [
        Dialogue(str(number), tuple(Utterance(row["Speaker"], row["Utterance"].replace("\x92", "'")) for row in group))
        for number, (_, group) in enumerate(groupby(rows, lambda row: row["Dialogue_ID"]))
    ]
