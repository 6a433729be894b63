"""The gold, distant and held-out pairs of the study of answers."""

import random
from dataclasses import dataclass
from pathlib import Path

from firsttrip.text.plain import plain
from firsttrip.training import distant
from firsttrip.training.corpora import circa, dailydialog, friends_qia, meld, swda_ia, twitter_yn
from firsttrip.training.pairs import Pair


@dataclass(frozen=True)
class AnswerData:
    """Settings are chosen on `selection`, and figures come from `test`."""

    gold: dict[str, list[Pair]]
    distant: dict[str, list[Pair]]
    selection: dict[str, list[Pair]]
    test: dict[str, list[Pair]]


def gather(corpora: Path, circa_pairs: int | None, most_pairs: int | None = None) -> AnswerData:
    splits = circa.read(corpora)
    swda, twitter = swda_ia.read(corpora, "train"), twitter_yn.read(corpora, "train")
    random.Random(0).shuffle(swda)
    selection = {
        "Circa": splits.dev,
        "SWDA-IA": swda[:250],
        "Friends": friends_qia.read(corpora, "tune"),
        "Twitter": twitter[:300],
    }
    test = {
        "Circa": splits.test,
        "SWDA-IA": swda_ia.read(corpora, "dev"),
        "SWDA-IA t1": swda_ia.read(corpora, "dev", "t1_label"),
        "Friends": friends_qia.read(corpora, "dev"),
        "Twitter": twitter_yn.read(corpora, "dev"),
    }
    exchanges = {
        "Friends": list(distant.questions_and_answers(meld.read(corpora), distant.by_words)),
        "Twitter": [(pair.question, pair.answer) for pair in twitter[300:]],
        "DailyDialog": list(distant.questions_and_answers(dailydialog.read(corpora), distant.by_words)),
    }
    labelled = {name: distant.label_direct_answers(found) for name, found in exchanges.items()}
    labelled["Friends"] = without_overlap(labelled["Friends"], selection["Friends"] + test["Friends"])
    return AnswerData(
        gold={"Circa": splits.train[:circa_pairs], "SWDA-IA": swda[250:]},
        distant={name: distant.balance(pairs, most_pairs) for name, pairs in labelled.items()},
        selection={name: pairs[: most_pairs and most_pairs // 2] for name, pairs in selection.items()},
        test={name: pairs[:most_pairs] for name, pairs in test.items()},
    )


def without_overlap(pairs: list[Pair], held_out: list[Pair]) -> list[Pair]:
    """Drop pairs whose question holds, or is part of, a held-out one: the two corpora cut turns differently."""
    questions = {f" {plain(pair.question)} " for pair in held_out}

    def overlaps(ours: str) -> bool:
        return any(ours in theirs or (theirs in ours and len(theirs.split()) > 2) for theirs in questions)

    return [pair for pair in pairs if not overlaps(f" {plain(pair.question)} ")]
