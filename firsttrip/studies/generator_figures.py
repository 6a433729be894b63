"""The figures of the serving generator, on contents that it was not trained on and in whole conversations."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from firsttrip.dialogue import composing
from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import track
from firsttrip.inference.model import ServedModel
from firsttrip.project.responses import DISCLOSURE
from firsttrip.social import Reply, ReplyGenerator
from firsttrip.social.words import opening
from firsttrip.store import outbox, turns
from firsttrip.studies import simulated_drivers
from firsttrip.studies.players import Player
from firsttrip.text.segments import count_segments
from firsttrip.training import wordings

GRID = tuple(product((0.2, 0.9), (0.0, 0.45)))

_MOST_CONTENTS = 300


@dataclass(frozen=True)
class Exchange:
    """A turn, without the disclosure."""

    message: str
    approved: str
    sent: str


def on_contents(generator: ReplyGenerator, judge: Path | None, split: str, replies_file: Path | None) -> Table:
    items = wordings.written(f"{split}.jsonl")[:_MOST_CONTENTS]

    def word(item: wordings.Item) -> list[Reply]:
        return [generator.reply(item.content, *levels, item.message) for levels in GRID]

    with ThreadPoolExecutor(2) as pool:
        replies = list(track(pool.map(word, items), "Wording", total=len(items)))
    if replies_file:
        with replies_file.open("w") as file:
            for item, row in zip(items, replies, strict=True):
                for levels, reply in zip(GRID, row, strict=True):
                    known = {"message": item.message, "content": item.content, "news": item.news, "target": levels}
                    print(json.dumps(known | asdict(reply)), file=file)

    def grid(field: str) -> np.ndarray:
        """By content, politeness level and positivity level."""
        return np.array([[getattr(reply, field) for reply in row] for row in replies]).reshape(len(items), 2, 2)

    texts, positivity, from_model = grid("text"), grid("positivity"), grid("source") == "model"
    politeness = _judged(judge, texts) if judge else grid("politeness")
    may_cheer = np.array([item.news != "bad" for item in items])
    copies = texts[:, 1, 1] == np.array([item.content for item in items])
    by = "the judge" if judge else "the scorer, which is not independent"
    rows = [
        ["Replies from the model", from_model.mean()],
        ["The same, at the highest levels", from_model[:, 1, 1].mean()],
        ["Plain copies among those", copies[from_model[:, 1, 1]].mean()],
        [f"Politeness 0.9 against 0.2, by {by}", (politeness[:, 1] - politeness[:, 0]).mean()],
        ["Positivity 0.45 against 0 by VADER, neutral or good news", np.diff(positivity[may_cheer]).mean()],
    ]
    return Table(f"{len(items)} {split} contents at 2 x 2 levels", ["Measure", "Figure"], rows)


def in_conversations(player: Player, count: int, transcripts: Path | None) -> Table:
    """The first text is left out of the lengths."""
    played = player.each(partial(simulated_drivers.onboard, player), range(count))
    conversations = [_exchanges(player, each.driver_id) for each in played]
    if transcripts:
        transcripts.write_text("".join(json.dumps([*map(asdict, each)]) + "\n" for each in conversations))
    rows = []
    for side in ("approved", "sent"):
        texts = [[getattr(exchange, side) for exchange in conversation] for conversation in conversations]
        commonest = [max(Counter(map(opening, each)).values()) for each in texts]
        length = np.mean([len(text) for each in texts for text in each[1:]])
        segments = np.mean([sum(map(count_segments, each)) for each in texts])
        rows.append([side.capitalize(), length, segments, np.mean(np.array(commonest) <= 2)])
    header = ["Text", "Characters to a turn", "Segments to an onboarding", "Onboardings with no opening three times"]
    return Table(f"{count} onboardings by simulated drivers", header, rows)


def _exchanges(player: Player, driver_id: str) -> list[Exchange]:
    project = player.project
    with player.store.reading() as connection:
        taken, sent = turns.latest(connection, driver_id, 1000), outbox.find(connection, driver_id=driver_id)
    by_cause: dict[int, list[str]] = {}
    for row in reversed(sent):
        by_cause.setdefault(row.inbox_id, []).extend([] if row.discloses else [row.text])
    exchanges = []
    for turn, texts in zip([turn for turn in reversed(taken) if turn.outcome.replies], by_cause.values(), strict=False):
        replies = [part.reply for part in composing.parts(project, turn.outcome)]
        approved = [
            text
            for reply in replies
            if reply.response != DISCLOSURE
            for text in filter(None, [reply.lead, project.responses.text(reply.response, reply.values)])
        ]
        exchanges.append(Exchange(turn.text, " ".join(approved), " ".join(texts)))
    return exchanges


def _judged(judge: Path, texts: np.ndarray) -> np.ndarray:
    model = ServedModel(judge, ("impolite", "polite"))
    scores = {text: model.probabilities(text)["polite"] for text in track(np.unique(texts).tolist(), "Judging")}
    return np.vectorize(scores.__getitem__)(texts)
