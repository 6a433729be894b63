"""Distant supervision: training labels from rules, not from people."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from firsttrip.text.sentences import split_sentences
from firsttrip.training.corpora.dialogue import Dialogue, Utterance
from firsttrip.training.pairs import Pair
from firsttrip.yesno import rules

FindQuestion = Callable[[Utterance], str | None]

# Keywords that do not answer. The paper's corpora are too large for these to matter; a team's log is not.
_IDIOM = re.compile(
    r"\b(?:no (?:problem|prob|worries|worry|idea|clue|doubt|issues?|sweat|biggie)|(?:not|n't|make|be)( \w+)? sure"
    r"|(?:yes|yeah?|yep|yup|sure)\b.*\b(?:but|not|still|will|i'?ll|gonna|tomorrow|later))\b",
    re.IGNORECASE,
)


def by_words(turn: Utterance) -> str | None:
    return turn.text if rules.is_question_by_words(turn.text) else None


def by_act(turn: Utterance) -> str | None:
    return turn.text if rules.is_question_by_act(turn.act) else None


def questions_and_answers(dialogues: Iterable[Dialogue], find: FindQuestion) -> Iterator[tuple[str, str]]:
    """Each yes-no question with the next turn, when that is somebody else's."""
    for dialogue in dialogues:
        for turn, following in pairwise(dialogue.turns):
            if turn.speaker != following.speaker and (question := find(turn)):
                yield question, following.text


def label_direct_answers(exchanges: Iterable[tuple[str, str]]) -> list[Pair]:
    """The distinct pairs whose polar keywords all agree."""
    return [
        Pair(question, answer, labels.pop())
        for question, answer in dict.fromkeys(exchanges)
        if len(labels := rules.keyword_labels(answer)) == 1
    ]


def has_misleading_keyword(answer: str) -> bool:
    """As in "no problem, sent it" and "yeah I will"."""
    return bool(_IDIOM.search(answer.replace("’", "'")))


def without_keyword(pair: Pair) -> Pair | None:
    """The indirect answer that is left when a leading keyword is taken off, if enough is left."""
    first, _, rest = re.sub(r"^(\w+)\W+", r"\1 ", pair.answer.strip()).partition(" ")
    if first.lower() in rules.KEYWORDS and len(rest.split()) >= 3 and not rules.keyword_labels(rest):
        return Pair(pair.question, rest, pair.label)
    return None


def balance(pairs: Sequence[Pair], limit: int | None = None, seed: int = 0) -> list[Pair]:
    """As many yes as no, and at most `limit` in all."""
    chance = random.Random(seed)
    sides = [[pair for pair in pairs if pair.label == label] for label in ("yes", "no")]
    each = min(*map(len, sides), (limit or len(pairs)) // 2)
    return [pair for side in sides for pair in chance.sample(side, each)]


def label_questions(texts: Iterable[str], limit: int, seed: int = 0) -> list[tuple[str, bool]]:
    """Texts that the relaxed rule matches, and as many that are clearly no yes-no question."""
    sides: dict[bool, list[str]] = {True: [], False: []}
    for text in dict.fromkeys(texts):
        questions = [rules.words(sentence) for sentence in split_sentences(text) if sentence.endswith("?")]
        if rules.is_question_by_words(text):
            if not any("or" in words for words in questions):  # it might be "A or B?"
                sides[True].append(text)
        elif all(words and words[0] in rules.WH_WORDS for words in questions) and not _opens_like_question(text):
            sides[False].append(text)
    chance = random.Random(seed)
    each = min(*map(len, sides.values()), limit // 2)
    return [(text, label) for label, side in sides.items() for text in chance.sample(side, each)]


def _opens_like_question(text: str) -> bool:
    return any(rules.AUXILIARIES & {*rules.words(part)[:1]} for part in re.split(r"[.,!?]", text))
