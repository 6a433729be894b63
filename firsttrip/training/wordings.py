"""The generator's training items: written ones, and real agents' replies with their social wording taken off."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from firsttrip import paths
from firsttrip.social.phrases import ACTS, COPY, Phrase, phrases
from firsttrip.text.sentences import split_sentences
from firsttrip.training.corpora.dialogue import Exchange

MOST_SENTENCES = 3

_ACT_LETTERS = dict(zip("rnqs", ACTS, strict=True))
_UNSTRIPPED = re.compile(
    r"\b(?:please|thanks?|sorry|apolog\w+|great|glad|happy|welcome|enjoy|wonderful|hello|hi|hey|bye|sure|okay|ok)\b",
    re.IGNORECASE,
)
_GREETING = re.compile(r"^(?:@\w+ )*(?:(?:hi|hello|hey)(?: there| [A-Z][a-z]+)?[,.!] *)?", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """In a wording, `_` stands for each sentence in turn. A label that is not known is None."""

    message: str
    sentences: tuple[str, ...]
    wordings: tuple[str, ...]
    acts: tuple[str | None, ...]
    mood: str | None = None
    news: str | None = None

    def text(self, wording: str) -> str:
        bodies = iter(sentence.rstrip(".?!") for sentence in self.sentences)
        return re.sub(COPY, lambda _: next(bodies), wording)


def written(pattern: str = "train/*.jsonl") -> list[Item]:
    items = []
    for file in sorted((paths.DATA / "wordings").glob(pattern)):
        for record in map(json.loads, file.read_text().splitlines()):
            sentences = tuple(split_sentences(record["content"]))
            acts = tuple(_ACT_LETTERS[letter] for letter in record.get("acts", "")) or (None,) * len(sentences)
            wordings = tuple(re.sub(r"\{\d\}", COPY, wording) for wording in record.get("wordings", ()))
            if len(acts) == len(sentences):
                items.append(Item(record["message"], sentences, wordings, acts, record.get("mood"), record["news"]))
    return items


def for_training(pattern: str = "*.jsonl") -> list[Item]:
    """The written training items, less any whose content a held-out set holds too."""
    held_out = {item.sentences for item in written("*.jsonl")}
    return [item for item in written(f"train/{pattern}") if item.sentences not in held_out]


def stripped(exchanges: Iterable[Exchange]) -> Iterator[Item]:
    """The replies that come apart into plain sentences and listed phrases. No other wording can be learnt."""
    for exchange in exchanges:
        parts = [_strip(sentence) for sentence in split_sentences(_GREETING.sub("", exchange.reply.replace("’", "'")))]
        content = [(sentence, act) for _, sentence, act in parts if sentence]
        if 0 < len(content) <= MOST_SENTENCES and not any(_UNSTRIPPED.search(sentence) for sentence, _ in content):
            sentences, acts = zip(*content, strict=True)
            yield Item(exchange.message, sentences, (" ".join(wording for wording, _, _ in parts),), acts)


def _strip(sentence: str) -> tuple[str, str, str | None]:
    """A sentence's wording, its plain content, and its act where the frame shows that."""
    body = sentence.rstrip(".?! ")
    mark = sentence[-1] if sentence[-1] in ".?!" else "."
    for phrase in _longest_first():
        if COPY not in phrase.text and body.lower() == phrase.text[:-1].lower():
            return phrase.text[:-1] + mark, "", None
        asks = phrase.text.endswith("?")
        if COPY in phrase.text and body.lower().startswith(phrase.lead.lower()) and (mark == "?") == asks:
            rest = body[len(phrase.lead) :].strip()
            act = None if phrase.place in ("request", "prohibition") and re.match("do|never", rest) else phrase.place
            return phrase.text, rest[:1].upper() + rest[1:] + ("?" if phrase.place == "question" else "."), act
    return COPY + mark, body + ("?" if mark == "?" else "."), "question" if mark == "?" else None


@cache
def _longest_first() -> list[Phrase]:
    return sorted((phrase for phrase in phrases() if phrase.lead), key=lambda phrase: -len(phrase.lead))
