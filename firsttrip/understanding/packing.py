"""A message and its context as one row of tokens: the open question, the message, and then every other step."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from tokenizers import Tokenizer

from firsttrip.text import dates
from firsttrip.text.plain import plain
from firsttrip.understanding.context import CITY, PHOTO, Context, StepInView

ANSWERS = ("yes", "no", "unclear", "none")
MARKS = ("about", "skip", "photo")
ACTS = (
    *("follow_up", "status", "help", "repeat", "later", "retract", "person", "complaint", "give_up", "opt_out"),
    *("maybe_opt_out", "withdraw", "may_send_photo", "web_link", "greet", "thanks", "goodbye", "foreign"),
)
TAGS = ("none", "question starts", "question", "city", "date", "age", "text")
# The reader gives all of these for each token. A step's are averaged over its tokens, and the acts over the message's.
PARTS = {"open": ANSWERS + MARKS, "step": ANSWERS + MARKS, "act": ACTS, "tag": TAGS}
LABELS = tuple(f"{part}/{name}" for part, names in PARTS.items() for name in names)

_WORD = re.compile(r"https?://\S+|\d+(?:[.:/-]\d+)+|[^\W_]+(?:['’][^\W_]+)*|([?,.*!\n])\1*|[^\w\s]")
_SAYS_NOTHING = re.compile(r"\b(?:have|has|you|your|a|an|the|are|do|did|its|to|this|our|us|yet|of|been|at least)\b ?")
_OWN_QUESTIONS = {CITY: "which city will you work in", PHOTO: "which document is in that photo"}
_LONGEST_WORD, _LONGEST_QUESTION, _LONGEST_STEP = 8, 24, 9  # tokens
_FOR_PROPOSALS = 136  # tokens, among all of a row


@dataclass(frozen=True)
class Word:
    """`read` is what the model sees of the message's characters from `start` to `end`."""

    read: str
    start: int
    end: int


@dataclass(frozen=True)
class Row:
    """Places in `ids`: each word's first token, the message, and each step but the open one."""

    ids: list[int]
    words: list[int]
    message: range
    steps: dict[str, range]


def columns(part: str) -> slice:
    first = LABELS.index(f"{part}/{PARTS[part][0]}")
    return slice(first, first + len(PARTS[part]))


def proposing(context: Context, wordings: Sequence[str]) -> Context:
    """With proposals, numbered from 0, in place of the steps."""
    proposals = tuple(StepInView(str(at), "", wording, proposed=True) for at, wording in enumerate(wordings))
    return replace(context, steps=proposals, cues=(), photos=0)


def split_words(text: str, today: date) -> list[Word]:
    """An emoji is read as its name, and a date is followed by how long ago it was."""
    spans = {found.end(): dates.from_today(found[0], today) for found in dates.DATE_WITH_YEAR.finditer(text)}
    words = []
    for found in _WORD.finditer(text):
        if found[1]:
            read = found[1].replace("\n", ".").replace("!", ".")
        elif "://" in found[0]:
            read = "link"  # its letters would pass for a name or a policy number
        elif unicodedata.category(found[0][0]) == "So":
            read = plain(unicodedata.name(found[0][0], "")).removesuffix(" sign")
        else:
            read = f"{plain(found[0])} {spans.get(found.end(), '')}".strip()
        words += [Word(read, *found.span())] if read else []
    return words


class Packer:
    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        self._max_tokens, (self._first, self._between) = max_tokens, tokenizer.encode("").ids
        self._ids = lru_cache(50_000)(lambda text: tokenizer.encode(text, add_special_tokens=False).ids)

    def pack(self, words: Sequence[Word], context: Context) -> Row:
        """The row holds as many of the words as there is room for."""
        question = _OWN_QUESTIONS.get(context.open or "") or plain(context.question) or "anything else"
        ids = [self._first, *self._ids(question)[-_LONGEST_QUESTION:], self._between]
        others = {step.id: self._step(step, len(context.steps)) for step in context.steps if step.id != context.open}
        cues = self._ids(" ".join(context.cues))
        room = self._max_tokens - sum(map(len, others.values())) - len(cues) - 1
        start, places = len(ids), []
        ids += self._ids(" ".join(["attached"] * min(context.photos, 3)))
        for word in words:
            if len(ids) + len(pieces := self._ids(word.read)[:_LONGEST_WORD]) > room:
                break
            places.append(len(ids))
            ids += pieces
        ids.append(self._between)
        message, steps = range(start, len(ids)), {}
        ids += cues
        for step, pieces in others.items():
            steps[step] = range(len(ids), len(ids) + len(pieces))
            ids += pieces
        return Row(ids, places, message, steps)

    def _step(self, step: StepInView, count: int) -> list[int]:
        if step.proposed:
            return [*self._ids(plain(step.question))[: _FOR_PROPOSALS // count], *self._ids("*")]
        lead = "photo" if step.has_photo else "just" if step.recent else ""
        wording = self._ids(_SAYS_NOTHING.sub("", plain(step.question)).strip())[:_LONGEST_STEP]
        return [*self._ids(lead), *wording, *self._ids("." if step.done else "?")]
