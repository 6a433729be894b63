"""More training pairs for the interpreter, made from the ones there are."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from firsttrip.training.pairs import Pair

_NEIGHBOURS = 25
_SPELT = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


def swap_questions(pairs: Sequence[Pair], times: int, chance: random.Random) -> list[tuple[str, str]]:
    """Each answer under other questions, mostly like its own. The results have no label until a teacher reads them."""
    texts = [pair.plain for pair in pairs]
    questions = sorted({question for question, _ in texts})
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(questions)
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(questions)), metric="cosine").fit(vectors)
    near = dict(zip(questions, np.array(questions, object)[search.kneighbors(vectors)[1]].tolist(), strict=True))
    return [
        (chance.choice(near[question] if chance.random() < 0.8 else questions), answer)
        for question, answer in texts
        for _ in range(times)
    ]


def mistype(text: str, chance: random.Random) -> str:
    """Drop, double or swap a letter inside one long word."""
    words = list(re.finditer(r"[a-z]{5,}", text))
    if not words:
        return text
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    return (
        text[:at] + chance.choice([text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]]) + text[at + 2 :]
    )


def thresholds(count: int, chance: random.Random) -> Iterator[Pair]:
    """Templated pairs with computed labels. Encoders compare numbers badly, and written pairs cover few of them."""
    for _ in range(count):
        yield chance.choice([_age, _age, _experience, _model_year])(chance)


def _pair(chance: random.Random, questions: dict[str, bool], answers: list[str]) -> Pair:
    question = chance.choice(list(questions))
    return Pair(question, chance.choice(answers), "yes" if questions[question] else "no", "number")


def _age(chance: random.Random) -> Pair:
    limit = chance.choice([18, 19, 20, 21, 21, 21, 22, 23, 24, 25, 25])
    age = chance.choice([limit + chance.randint(-3, 3), chance.randint(15, 30), chance.randint(15, 79)])
    questions = dict.fromkeys(
        [f"Are you at least {limit} years old?", f"Are you {limit} or older?", f"Have you turned {limit}?"],
        age >= limit,
    )
    answers = [f"{age}", f"im {age}", f"i am {age} years old", f"just turned {age}", f"turned {age} last month"]
    answers += [f"ill be {age + 1} in march", f"i turn {age + 1} next week", f"almost {age + 1}", f"{age} and a half"]
    return _pair(chance, questions | {f"Are you under {limit}?": age < limit}, answers)


def _experience(chance: random.Random) -> Pair:
    years = chance.choice([1, 1, 2, 3, 5])
    span = f"{chance.choice([years, _SPELT[years]])} year{'s' * (years > 1)}"
    unit, length, most = chance.choice([("week", 0.23, 12), ("month", 1, 24), ("year", 12, 6), ("year", 12, 40)])
    count = chance.randint(1, most)
    held = f"{chance.choice([count, _SPELT[count]]) if count < len(_SPELT) else count} {unit}{'s' * (count > 1)}"
    questions = [
        f"Have you had a US driver's license for at least {span}?",
        f"Have you been driving for {span} or more?",
    ]
    answers = [held, f"{held} now", f"got it {held} ago", f"had it for {held}", f"been driving {held}"]
    return _pair(chance, dict.fromkeys(questions, count * length >= years * 12), answers)


def _model_year(chance: random.Random) -> Pair:
    limit = chance.randint(2005, 2020)
    year = chance.choice([limit + chance.randint(-3, 3), chance.randint(1995, 2026)])
    car = chance.choice(["camry", "civic", "altima", "prius", "ford fusion", "kia soul", "malibu", "model"])
    questions = dict.fromkeys(
        [f"Is your car a {limit} or newer?", f"Is the model year {limit} or later?"], year >= limit
    )
    answers = [f"{year}", f"its a {year}", f"{year} {car}", f"i drive a {year} {car}", f"its an {year % 100:02} {car}"]
    return _pair(chance, questions | {f"Is your car older than {limit}?": year < limit}, answers)
