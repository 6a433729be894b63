"""Spoil faithful rewrites on purpose, so that the guard learns what a small change of meaning looks like."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from firsttrip.social.words import stems

_CLAUSE = re.compile(
    r"(?=,? (?:and|or|but|so|if|once|when|unless|as long as|for|with|in|on|by|from|to)\b)|(?<=[.?!])(?= )"
)


@dataclass(frozen=True)
class Judged:
    """Whether `claim` follows from `premise`."""

    premise: str
    claim: str
    follows: bool


class Spoiler:
    """Borrows words and clauses from other `contents`."""

    def __init__(self, contents: Sequence[str], chance: random.Random) -> None:
        self._chance = chance
        self._clauses = [
            part for text in contents for part in _CLAUSE.split(text)[1:] if "{" not in part and stems(part)
        ]
        self._following: dict[str, list[str]] = defaultdict(list)
        for first, second in (pair for text in contents for pair in pairwise(re.findall(r"[\w']+", text))):
            if second.isalpha() and stems(second):
                self._following[first].append(second)

    def spoil(self, content: str, rewrite: str) -> Judged | None:
        way = self._chance.choice([self._drop, self._add, self._replace, self._replace, self._swap])
        spoilt = way(content, rewrite)
        if not spoilt or spoilt == rewrite:
            return None
        says_less = way == self._drop or (way != self._add and self._chance.random() < 0.5)
        return Judged(spoilt, content, False) if says_less else Judged(content, spoilt, False)

    def _drop(self, content: str, rewrite: str) -> str | None:
        words = [found[0] for found in _shared_words(content, rewrite)]
        parts = [part.rstrip(".?!") for part in _CLAUSE.split(rewrite)[1:] if stems(part) & stems(content)]
        parts = parts if parts and self._chance.random() < 0.75 else [f" {word}" for word in words]
        return re.sub(r"[.?!]([.?!])", r"\1", rewrite.replace(self._chance.choice(parts), "", 1)) if parts else None

    def _add(self, content: str, rewrite: str) -> str | None:
        clause = self._chance.choice(self._clauses)
        if not stems(clause) - stems(content):
            return None
        is_sentence = clause.strip()[0].isupper()
        return rewrite + clause if is_sentence else rewrite[:-1] + clause.rstrip(".?!") + rewrite[-1]

    def _replace(self, content: str, rewrite: str) -> str | None:
        if not (words := _shared_words(content, rewrite)):
            return None
        word = self._chance.choice(words)
        before = re.findall(r"[\w']+", rewrite[: word.start()])[-1:]
        others = [other for other in self._following["".join(before)] if not stems(other) & stems(word[0])]
        return rewrite[: word.start()] + self._chance.choice(others) + rewrite[word.end() :] if others else None

    def _swap(self, content: str, rewrite: str) -> str | None:
        if len(words := _shared_words(content, rewrite)) < 4:
            return None
        at = self._chance.randrange(len(words) - 3)
        first, second = words[at], self._chance.choice(words[at + 3 :])
        between = rewrite[first.end() : second.start()]
        return rewrite[: first.start()] + second[0] + between + first[0] + rewrite[second.end() :]


def _shared_words(content: str, rewrite: str) -> list[re.Match[str]]:
    return [found for found in re.finditer(r"(?<= )[a-z]{3,}(?![\w'])", rewrite) if stems(found[0]) & stems(content)]
