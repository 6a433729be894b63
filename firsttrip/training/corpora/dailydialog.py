"""DailyDialog (Li et al. 2017). For studies only."""

from pathlib import Path

from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.corpora.multiwoz import untokenise
from firsttrip.training.corpora.source import Source

SOURCE = Source("dailydialog", "http://yanran.li/dailydialog")


def read(corpora: Path) -> list[Dialogue]:
    lines = SOURCE.texts(corpora, r"dialogues_text\.txt")[0][1].splitlines()
    return [
        Dialogue(str(number), tuple(Utterance("AB"[at % 2], untokenise(text)) for at, text in enumerate(texts)))
        for number, texts in enumerate(line.split("__eou__")[:-1] for line in lines)
    ]
