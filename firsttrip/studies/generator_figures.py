"""The figures of the serving generator, on contents that it was not trained on."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np

from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import track
from firsttrip.inference.model import ServedModel
from firsttrip.nlg.preview import GRID
from firsttrip.social import ReplyGenerator
from firsttrip.social.phrases import phrases
from firsttrip.social.positivity import cheer
from firsttrip.training import wordings


def run(generator: ReplyGenerator, judge: Path | None, split: str, replies_file: Path | None) -> list[Table]:
    items = wordings.written(f"{split}.jsonl")
    contents = [" ".join(item.sentences) for item in items]
    replies = [
        [generator.reply(content, *levels, item.message) for levels in GRID]
        for item, content in zip(track(items, "Wording"), contents, strict=True)
    ]
    if replies_file:
        with replies_file.open("w") as file:
            for item, content, row in zip(items, contents, replies, strict=True):
                for levels, reply in zip(GRID, row, strict=True):
                    known = {"message": item.message, "content": content, "news": item.news, "target": levels}
                    print(json.dumps(known | asdict(reply)), file=file)

    def grid(values: list[list[object]]) -> np.ndarray:
        """By content, politeness level and positivity level."""
        return np.array(values).reshape(len(items), 3, 3)

    texts = grid([[reply.text for reply in row] for row in replies])
    svm, positivity = (
        grid([[getattr(r, name) for r in row] for row in replies]) for name in ("politeness", "positivity")
    )
    masked = np.vectorize(cheer)(texts)
    politeness = _judged(judge, texts) if judge else svm
    may_cheer = np.array([item.news != "bad" for item in items])
    rise = (politeness[:, 2] - politeness[:, 0]).mean(1)
    lift = (positivity[:, :, 2] - positivity[:, :, 0])[may_cheer].mean()
    added = _added_phrases(contents, texts)
    by = "the judge" if judge else "the SVM, which is not independent"
    rows = [
        ["Replies from the model", np.mean([reply.source == "model" for row in replies for reply in row])],
        ["Replies equal to the content, at the highest levels", np.mean(texts[:, 2, 2] == np.array(contents))],
        [f"Politeness, low to high target, by {by}", rise.mean()],
        ["Contents whose politeness rises", np.mean(rise > 0)],
        ["Positivity, low to high target, neutral or good news", lift],
        ["Politeness control: positivity's move over politeness's", _move(masked, 1) / _move(politeness, 1)],
        ["The same, courtesy words unmasked", _move(positivity, 1) / _move(politeness, 1)],
        ["Positivity control: politeness's move over positivity's", _move(politeness, 2) / _move(masked, 2)],
        ["The same, courtesy words unmasked", _move(politeness, 2) / _move(positivity, 2)],
        ["Distinct added phrases", len(added)],
        ["Share of replies with the commonest one", max(added.values(), default=0) / texts.size],
    ]
    reached = [
        [
            f"{levels[0]} / {levels[1]}",
            *(_spread(scores.reshape(len(items), -1)[:, at]) for scores in (svm, positivity)),
        ]
        for at, levels in enumerate(GRID)
    ]
    title = f"{len(items)} {split} contents at 3 x 3 levels"
    return [
        Table(title, ["Measure", "Figure"], rows, "Moves are in standard deviations over all these replies."),
        Table("Scores reached: median (10th to 90th percentile)", ["Target", "Politeness", "Positivity"], reached),
    ]


def _judged(judge: Path, texts: np.ndarray) -> np.ndarray:
    model = ServedModel(judge, ("impolite", "polite"))
    scores = {text: model.probabilities(text)["polite"] for text in track(np.unique(texts).tolist(), "Judging")}
    return np.vectorize(scores.__getitem__)(texts)


def _move(scores: np.ndarray, axis: int) -> float:
    return float(abs((scores.take(2, axis) - scores.take(0, axis)).mean()) / scores.std())


def _spread(scores: np.ndarray) -> str:
    return "{:.2f} ({:.2f}-{:.2f})".format(*np.quantile(scores, [0.5, 0.1, 0.9]))


def _added_phrases(contents: list[str], texts: np.ndarray) -> Counter[str]:
    leads = sorted({phrase.lead for phrase in phrases() if phrase.lead}, key=len, reverse=True)
    counts: Counter[str] = Counter()
    for content, row in zip(contents, texts.reshape(len(contents), -1).tolist(), strict=True):
        for text in row:
            for lead in leads:
                if lead in text and lead not in content:
                    counts[lead.rstrip(" .,!:")] += 1
                    text = text.replace(lead, "")
    return counts
