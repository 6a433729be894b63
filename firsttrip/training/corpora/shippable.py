"""The dialogue corpora whose licences let shipped weights train on them."""

from pathlib import Path

from firsttrip.training.corpora import multiwoz, persuasion, sgd, star, taskmaster
from firsttrip.training.corpora.dialogue import Dialogue


def read(corpora: Path) -> dict[str, list[Dialogue]]:
    return {corpus.SOURCE.name: corpus.read(corpora) for corpus in (sgd, star, multiwoz, taskmaster, persuasion)}
