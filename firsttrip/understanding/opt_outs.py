"""Opt-outs in ordinary words. The plainest wordings are matched outright, and a classifier finds the rest."""

import math
import re
from functools import cache, lru_cache

import numpy as np
from safetensors.numpy import load_file

from firsttrip import paths
from firsttrip.text.plain import plain
from firsttrip.text.segments import LONGEST_MESSAGE
from firsttrip.text.sentences import split_sentences
from firsttrip.understanding.classifier import text_features
from firsttrip.yesno import AnswerInterpreter

WORTH_A_LOOK = -2.5

_SURE = 0.25
_MOST_SENTENCES = 8
_QUESTIONS = (
    "Do you want us to stop texting you?",
    "Can we keep texting you?",
    "Do you want to get more texts from us?",
)
_NEGATED = re.compile(r"\b(?:dont|do not|never|didnt|no need to)(?: \w+){0,2} (?:stop|remove|delete|unsub|take me)")
_FILLER = r"(?:please|pls|plz|just|now|ok|okay|no|thanks|thank you|i said|it|this|all|already|me)"
_TEXTS = r"(?:te?xt(?:ing|in|s)?|messag(?:e|es|ing)|msgs?|contact(?:ing)?)"
_PLAINLY = re.compile(
    rf"(?:{_FILLER} )*(?:.* (?:and|but|so|now) (?=(?:stop|quit|dont) {_TEXTS} me))?(?:"
    rf"(?:stop+|unsub(?:scribe)?|opt ?out|stopall|revoke)(?: stop+)*"
    rf"|(?:stop|quit|no more)(?: sending(?: me)?)?(?: the| these| your)? {_TEXTS}"
    rf"|(?:dont|do not|never) {_TEXTS} (?:me|this number)(?: again| anymore)?"
    rf"|(?:take|remove) me (?:off|from)(?: your| the| this)? list|leave me alone|opt me out|wrong number"
    rf")(?: {_FILLER})*"
    r"|(?:please )?(?:cancel|quit|end)(?: please)?"
)


@lru_cache(256)
def asks_to_stop(text: str) -> bool:
    sentences = [plain(sentence) for sentence in split_sentences(text[:LONGEST_MESSAGE])]
    if any(_PLAINLY.fullmatch(sentence) for sentence in sentences):
        return True
    parts = {part for part in (" ".join(sentences), *sentences[-_MOST_SENTENCES:]) if len(part.split()) > 1}
    return any(_means_stop(part) for part in parts if not _NEGATED.search(part))


def second_look(text: str, margin: float) -> list[float]:
    """The first classifier is blind to negation, so the interpreter also reads the text as an answer about texts."""
    readings = [_interpreter().interpret(question, text) for question in _QUESTIONS]
    return [margin, *(math.log(max(odds, 1e-9)) for reading in readings for odds in reading.probabilities.values())]


def _means_stop(text: str) -> bool:
    model = _model()
    margin = float(model["first/weights"] @ text_features(text) + model["first/bias"][0])
    return (
        margin > WORTH_A_LOOK and model["second/weights"] @ second_look(text, margin) + model["second/bias"][0] > _SURE
    )


@cache
def _model() -> dict[str, np.ndarray]:
    _interpreter()
    return load_file(paths.MODELS / "opt_outs" / "model.safetensors")


@cache
def _interpreter() -> AnswerInterpreter:
    return AnswerInterpreter()
