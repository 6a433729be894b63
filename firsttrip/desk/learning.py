"""What use has shown: the questions that got no answer, and the turns that staff corrected."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from firsttrip.store import Connection, turns, unanswered
from firsttrip.text.plain import plain

FAQ_COLUMNS, TURN_COLUMNS = ("question", "answer", "examples", "asked"), ("open", "message", "facts", "kind")

_LOOKED_AT, _MOST_EXAMPLES, _ALIKE = 2000, 5, 0.62


@dataclass(frozen=True)
class Group:
    """`question` is its most typical wording."""

    question: str
    examples: list[str]
    asked: int


def unanswered_questions(connection: Connection) -> list[str]:
    return unanswered.latest(connection, _LOOKED_AT)


def grouped(questions: list[str]) -> list[Group]:
    """By meaning, the most asked first."""
    from sklearn.cluster import AgglomerativeClustering  # only here, since it is slow to load

    wording, counts = {plain(text): text for text in reversed(questions)}, Counter(map(plain, questions))
    keys, vectors = list(wording), np.array([_meaning(key) for key in wording])
    clustering = AgglomerativeClustering(None, affinity="cosine", linkage="average", distance_threshold=1 - _ALIKE)
    labels = clustering.fit_predict(vectors) if len(keys) > 1 else np.zeros(len(keys))
    groups = []
    for members in (np.flatnonzero(labels == label) for label in set(labels)):
        weights = np.array([counts[keys[at]] for at in members])
        first, *others = (
            wording[keys[at]] for at in members[np.argsort(-vectors[members] @ (weights @ vectors[members]))]
        )
        groups.append(Group(first, others[:_MOST_EXAMPLES], int(weights.sum())))
    return sorted(groups, key=lambda group: (-group.asked, group.question))


def faq_rows(groups: list[Group]) -> Iterator[dict[str, str]]:
    for group in groups:
        yield dict(zip(FAQ_COLUMNS, (group.question, "", " | ".join(group.examples), str(group.asked)), strict=True))


def corrected_turns(connection: Connection) -> Iterator[dict[str, str]]:
    """Staff's labels, beside whatever else the turn did that they let stand."""
    for driver_id, message_id in dict.fromkeys(
        (label.driver_id, label.message_id) for label in turns.labels(connection)
    ):
        history = turns.latest(connection, driver_id, 10_000)
        at = next(at for at, turn in enumerate(history) if turn.message_id == message_id)
        outcome, before = history[at].outcome, history[at + 1 :]
        labels = {
            label.position: label.label
            for label in turns.labels(connection, driver_id=driver_id, message_id=message_id)
        }
        read = {
            r.step: labels.get(place, r.label) for place, r in enumerate(outcome.readings) if r.acted or place in labels
        }
        facts = [f"{step}={label.replace('middle', 'unclear')}" for step, label in read.items()]
        facts += [
            f"faq:{r.response.removeprefix('utter_').partition('__')[0]}"
            for r in outcome.replies
            if r.response.startswith("utter_faq_")
        ]
        asked = before[0].outcome.open_question if before else None
        cells = (
            asked if asked and " " not in asked and asked != "person" else "-",
            history[at].text.replace("\n", "\\n"),
            " ".join(facts),
            "corrected",
        )
        yield dict(zip(TURN_COLUMNS, cells, strict=True))


@lru_cache(_LOOKED_AT)
def _meaning(text: str) -> np.ndarray:
    from firsttrip.understanding.classifier import embed

    return embed(text)
