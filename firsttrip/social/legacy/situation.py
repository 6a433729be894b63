"""Which phrases fit a reply, from what the model makes of the message and the content."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from firsttrip.social.legacy.content import Sentence
from firsttrip.social.legacy.phrases import COPY, Phrase, phrases
from firsttrip.social.positivity import vader
from firsttrip.social.situation import Placement

MOODS = ("none", "answer", "progress", "question", "complaint", "thanks", "other")
NEWS = ("good", "neutral", "bad")

# Wording that is added needs a sure reading. Cheer is withheld on a mere suspicion.
_CERTAIN, _SURE, _SUSPECTED = 0.95, 0.8, 0.4
_GRIM = -0.5  # VADER's compound score, as a second opinion on whether cheer would be out of place
# The model's reading of the news gets a second opinion from the words, both for regret and for cheer.
_WARNS = re.compile(
    r"\b(?:expir|overdue|late\b|delay|missing|suspen|fail|reject|declin|denied|deactivat|blurr|revok|on hold|penalt)",
    re.I,
)
_REFUSES = re.compile(r"\b(?:not|no|never|cannot|too|only|closed|unavailable|paused|full)\b|n['’]t\b", re.I)
# These tell the driver what they may do or should expect, and nobody is asking it of them.
_ONLY_LOOKS_LIKE_A_REQUEST = re.compile(
    r"(?:expect|allow|enjoy|feel free)\b|(?:reply|text|send) \w+ (?:to|if|for|at)\b", re.I
)
_URGENT = re.compile(r"\b(?:911|emergency|immediately)\b", re.I)
_SOCIAL = re.compile(r"\b(?:please|kindly|thanks?|sorry|apolog\w+|unfortunately|afraid|welcome|congrat\w+)\b", re.I)
_MUST_COME_FIRST = re.compile(r"(?:yes|no|hi|hello|hey|dear|good \w+|great|ok|okay|sure)[,.!:]|(?:hi|hello|hey) ", re.I)
_LEANS_ON_THE_LAST = re.compile(r"(?:and|but|or|so|then|also|otherwise|instead|if|just|always|go ahead|let)\b", re.I)
_ECHOES = ("note", "sure", "know", "mind", "tell", "ask", "check", "say", "would")
_SAYS_GOODBYE = re.compile(r"\b(?:bye|goodbye|good luck|have an? \w+ day)\b", re.I)


@dataclass(frozen=True)
class Situation:
    """The model's probabilities: the message's mood, the content's news, and each sentence's act."""

    mood: dict[str, float]
    news: dict[str, float]
    acts: list[dict[str, float]]


@dataclass(frozen=True)
class Slot:
    """A place in the reply, and the phrases that may fill it."""

    options: tuple[Phrase, ...]
    optional: bool = False


def slots(
    sentences: Sequence[Sentence], situation: Situation, turn: Placement, common_words: Collection[str]
) -> list[Slot]:
    """The opening, one slot to a sentence, and the closing."""
    content = " ".join(sentence.text for sentence in sentences)
    acts = [_act(sentence, odds) for sentence, odds in zip(sentences, situation.acts, strict=True)]
    conditions = _conditions(content, sentences[0].text, acts, situation, turn)
    fitting = [phrase for phrase in phrases() if phrase.fits(conditions) and not _repeats(phrase, turn.previous)]
    already_social = _SOCIAL.search(content)

    def at(place: str) -> tuple[Phrase, ...]:
        return tuple(p for p in fitting if p.place == place and not (already_social and _SOCIAL.search(p.text)))

    openings = at("opening") if turn.opens and not _MUST_COME_FIRST.match(content) else ()
    may_close = turn.closes and not turn.asks and "?" not in content and not _SAYS_GOODBYE.search(content)
    frames = [
        Slot((Phrase(COPY + ("?" if act == "question" else "."), act), *_frames(sentence, act, at(act), common_words)))
        for sentence, act in zip(sentences, acts, strict=True)
    ]
    # Bad news usually leads, and "Unfortunately" must not land on the advice that follows it.
    frames[1:] = [
        Slot(tuple(frame for frame in slot.options if not frame.when or frame.place != "statement"))
        for slot in frames[1:]
    ]
    owes_sympathy = "complained" in conditions and bool(openings)
    return [Slot(openings, optional=not owes_sympathy), *frames, Slot(at("closing") if may_close else (), True)]


def _act(sentence: Sentence, odds: dict[str, float]) -> str:
    """The sentence's act, or "unsure", which no frame fits."""
    act = max(odds, key=odds.__getitem__)
    if sentence.text.endswith("?"):
        return "question"
    return act if odds[act] >= 0.9 and act != "question" else "unsure"


def _conditions(content: str, first: str, acts: Sequence[str], situation: Situation, turn: Placement) -> set[str]:
    news = {name: float(name == turn.news) for name in NEWS} if turn.news else situation.news
    mood = situation.mood if turn.message.strip() else dict.fromkeys(MOODS, 0.0)
    grim = turn.sombre or vader().polarity_scores(turn.message)["compound"] <= _GRIM
    grim |= not turn.news and bool(vader().polarity_scores(content)["compound"] <= _GRIM or _WARNS.search(content))
    grim |= bool(_URGENT.search(content))
    sounds_bad = turn.news or _WARNS.search(first) or _REFUSES.search(first)
    holds = {
        "asked": mood["question"] >= _SURE,
        "answered": mood["answer"] + mood["progress"] >= _SURE,
        "not_answered": mood["answer"] + mood["progress"] < _SURE,
        "progressed": mood["progress"] >= _SURE,
        "thanked": mood["thanks"] >= _SURE,
        "complained": mood["complaint"] >= _SURE,
        "not_complained": mood["complaint"] < _SUSPECTED,
        "good_news": news["good"] >= _SURE,
        "not_good_news": news["good"] < 0.5,
        "bad_news": news["bad"] >= _CERTAIN and sounds_bad,
        "not_bad_news": news["bad"] < _SUSPECTED,
        "cheerful": news["bad"] < _SUSPECTED and mood["complaint"] < _SUSPECTED and not grim,
        "chatted": mood["other"] >= _SURE,
        "speaks_first": not turn.message.strip() and not turn.previous,
        "may_ask": not turn.asks and "?" not in content,
        "ends_in_request": acts[-1] in ("request", "prohibition"),
    }
    return {name for name, true in holds.items() if true}


def _frames(sentence: Sentence, act: str, frames: Sequence[Phrase], common_words: Collection[str]) -> list[Phrase]:
    opening_words = " ".join(sentence.text.split()[:8])
    takes_a_lead = (
        sentence.can_follow_a_lead(act, common_words)
        and not _SOCIAL.search(sentence.text)
        and not _LEANS_ON_THE_LAST.match(sentence.text)
        and not _MUST_COME_FIRST.match(sentence.text)
        and not _ONLY_LOOKS_LIKE_A_REQUEST.match(sentence.text)
        and not _URGENT.search(sentence.text)
        and not re.match(r"(?:could|would|can|may) (?:you|i)\b", sentence.text, re.I)
        and (act != "statement" or (len(sentence.text.split()) >= 3 and not re.search(r"[a-z][,:]", opening_words)))
    )
    ending = "?" if act == "question" else "."
    return [
        frame
        for frame in frames
        if not any(word in frame.lead.lower() and word in opening_words.lower() for word in _ECHOES)
        and (sentence.first_word != "I" or "bad_news" in frame.when)
        and (takes_a_lead or not frame.lead)
        and (frame.text.endswith(ending) or not sentence.keeps_its_ending)
    ]


def _repeats(phrase: Phrase, previous: str) -> bool:
    """A lone "Please" is no flourish, and may come twice running. The ways of wanting "to know" are all one."""
    words = phrase.lead.lower().rstrip(" .,:!")
    words = "to know" if words.endswith("to know") else words
    return words not in ("", "please") and words in previous.lower()
