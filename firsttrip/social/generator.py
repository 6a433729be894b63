"""Word an approved content at a target politeness and positivity."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.social import choosing, guard, situation
from firsttrip.social.cache import WordingCache, fingerprint
from firsttrip.social.decoding import GRAPHS
from firsttrip.social.legacy.generator import PhraseGenerator, is_in_first_format
from firsttrip.social.masking import MOST_SLOTS, Masked, is_filled_from, mask, values_in
from firsttrip.social.scores import SocialScorer
from firsttrip.social.situation import Brief, Placement, SituationReader
from firsttrip.social.words import looks_english
from firsttrip.social.writer import Wording, Writer
from firsttrip.text.segments import LONGEST_MESSAGE

_FILES = (*GRAPHS, "tokenizer.json", situation.FILE)


@dataclass(frozen=True)
class Reply:
    """`source` is `model`, or `approved` when the model gave nothing usable and the content goes out unchanged."""

    text: str
    politeness: float
    positivity: float
    source: str


@dataclass(frozen=True)
class Limits:
    """A wording may add no `struck` text. Given `previewed`, the wordings by brief, no others are written."""

    struck: Sequence[str] = ()
    previewed: Mapping[str, list[Wording]] | None = None

    def strikes(self, content: str, text: str, template: str | None = None) -> bool:
        """A struck wording is matched with the content's own values in its placeholders."""
        values = values_in(content, template)
        struck = [re.sub(r"{(\w+)}", lambda found: values.get(found[1], found[0]), each) for each in self.struck]
        content, text, *struck = (each.strip().lower().replace("’", "'") for each in (content, text, *struck))
        return any(each == text or (each in text and each not in content) for each in struck)


NO_LIMITS = Limits()


@dataclass(frozen=True)
class _Job:
    """The brief is for the content's head. `is_calm` rules out cheer."""

    brief: Brief
    masked: Masked
    tail: str
    is_calm: bool


class ReplyGenerator:
    """With `cache`, the wordings of approved responses are kept in that folder."""

    def __init__(self, model: Path | None = None, *, cache: Path | None = None) -> None:
        folder, self._scorer = model or paths.MODELS / "generator", SocialScorer()
        self.legacy = PhraseGenerator(folder) if is_in_first_format(folder) else None
        if self.legacy:
            return
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise InputError(
                f"{folder} is not a generator's folder: it has no {missing[0]}. "
                "Name one that `firsttrip train generator` wrote."
            )
        self._writer, self._reader = Writer(folder), SituationReader(folder)
        makers = [*folder.glob("*.onnx"), paths.MODELS / "scorer" / "model.onnx", *Path(__file__).parent.glob("*.py")]
        self._cache = WordingCache(cache and cache / fingerprint(makers))

    def reply(self, content: str, politeness: float, positivity: float, message: str = "", *, seed: int = 0) -> Reply:
        """`message` is the driver's. It steers the choice of wording, and none of it can get into the reply."""
        return self.reply_in_turn(content, politeness, positivity, Placement(message), seed)

    def reply_in_turn(
        self,
        content: str,
        politeness: float,
        positivity: float,
        turn: Placement,
        seed: int = 0,
        limits: Limits = NO_LIMITS,
    ) -> Reply:
        for name, level in (("politeness", politeness), ("positivity", positivity)):
            if not 0 <= level <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {level}.")
        if self.legacy:
            texts = self.legacy.texts(content, politeness, positivity, turn, seed) if limits.previewed is None else ()
            text = next((text for text in texts if not limits.strikes(content, text, turn.template)), None)
        else:
            job = self._job(content, politeness, positivity, turn)
            text = self._choose(content, job, turn, seed, limits) if job else None
        return self.scored(text, "model") if text else self.approved(content)

    def approved(self, content: str) -> Reply:
        return self.scored(content, "approved")

    def scored(self, text: str, source: str) -> Reply:
        return Reply(text, **vars(self._scorer.score(text)), source=source)

    def is_ready(self, content: str, politeness: float, positivity: float, turn: Placement) -> bool:
        """Whether the reply needs no decoding."""
        if self.legacy:
            return False
        job = self._job(content, politeness, positivity, turn)
        return job is None or self._cache.get(f"0 {job.brief.key}") is not None

    def every_wording(
        self, template: str, politeness: float, positivity: float, turn: Placement, seed: int = 0
    ) -> tuple[str, list[Wording], list[str]]:
        """The brief's key, its wordings, and how each reads with the template's placeholders."""
        if self.legacy:
            return "", [], [self.reply_in_turn(template, politeness, positivity, turn, seed).text]
        if not (job := self._job(template, politeness, positivity, replace(turn, template=template))):
            return "", [], []
        wordings = self._wordings(job.brief, seed, on_disk=True)
        return job.brief.key, wordings, [job.masked.fill(wording.text + job.tail) for wording in wordings]

    def _job(self, content: str, politeness: float, positivity: float, turn: Placement) -> _Job | None:
        if len(content) > LONGEST_MESSAGE or (turn.template and not is_filled_from(content, turn.template)):
            return None
        masked = mask(content, turn.template)
        head, tail = masked.head_and_tail()
        if not looks_english(turn.template or content) or f"{{{MOST_SLOTS + 1}}}" in head or not head:
            return None
        if not turn.opens:
            return _Job(Brief(head, "next" if turn.moves_on else "later"), masked, tail, is_calm=True)
        mood, is_grim = self._reader.mood(turn)
        news, may_be_bad = self._reader.news(masked.text, turn.news)
        cheer = 0.0 if may_be_bad or mood == "complained" else positivity
        if (mood, news) == ("none", "neutral"):  # cheer without a cause sounds odd, so only a high target brings it
            cheer = min(cheer, max(2 * cheer - 0.5, 0))
        brief = Brief(head, "opening", mood, news, round(politeness, 2), round(cheer, 2))
        return _Job(brief, masked, tail, is_calm=is_grim or turn.sombre)

    def _wordings(self, brief: Brief, seed: int, on_disk: bool) -> list[Wording]:
        if (wordings := self._cache.get(key := f"{seed} {brief.key}")) is None:
            self._cache.put(key, wordings := self._writer.write(brief, seed), on_disk)
        return wordings

    def _choose(self, content: str, job: _Job, turn: Placement, seed: int, limits: Limits) -> str | None:
        if limits.previewed is None:
            wordings = self._wordings(job.brief, seed, on_disk=turn.template is not None)
        else:
            wordings = limits.previewed.get(job.brief.key, [])
        if job.tail:
            turn = replace(turn, closes=False, asks=turn.asks or "?" in job.tail)
        usable = [
            wording
            for wording in wordings
            if choosing.suits(job.brief.content, wording.text, turn, job.is_calm)
            and not guard.costs_too_much(content, job.masked.fill(wording.text + job.tail))
            and not limits.strikes(content, job.masked.fill(wording.text + job.tail), turn.template)
        ]
        return job.masked.fill(choosing.freshest(usable, job.masked, turn).text + job.tail) if usable else None
