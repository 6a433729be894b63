"""An approved content as sentences that can be copied into a reply."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from firsttrip.social.legacy.phrases import COPY, Phrase
from firsttrip.text.sentences import split_sentences

_ENDS_IN_ADDRESS = re.compile(r"(?:\w[./@]\w\S*|\.\w)[.?!]?$")
_GOES_ON_LIKE_A_SUBJECT = re.compile(r"['’]s| (?:will|is|has|was|can|called|said|says|needs)\b")
_MIGHT_BE_TWO = re.compile(r"\. [A-Z]")  # as in "Go to Gate B. Give your name."
_ASKING = re.compile(r"Are|Is|Do|Does|Did|Have|Has|Had|Was|Were|Can|Could|Would|Should|Wh[a-z]{1,3}|How")
_STATING = re.compile(r"I|Your?|We|Our|Its?|The(?:y|ir|re|se)?|An?|This|Those|All|Both|Each|Every|Most|Some|No|Any")


@dataclass(frozen=True)
class Sentence:
    """`gap` is the white space before it."""

    gap: str
    text: str

    @property
    def first_word(self) -> str:
        return found[0] if (found := re.match(r"[A-Za-z]+", self.text)) else ""

    @property
    def keeps_its_ending(self) -> bool:
        """A new mark after a link could become part of it, and one after a quote or a colon would read badly."""
        return bool(_ENDS_IN_ADDRESS.search(self.text[-200:])) or not re.search(r"[\w%][.?!]?$", self.text)

    def can_follow_a_lead(self, act: str, common_words: Collection[str]) -> bool:
        """Whether its first word is known to be no name, so that it can go into lower case."""
        word = self.first_word
        if not word or (len(word) > 1 and word.isupper()) or self.text[len(word) :].startswith(","):
            return False
        if _MIGHT_BE_TWO.search(self.text):
            return False
        if act in ("request", "prohibition"):
            return not _GOES_ON_LIKE_A_SUBJECT.match(self.text, len(word))
        # Grace, Mark and Miles are common words too, so a noun counts only with a plural verb.
        is_plural = word.lower() in common_words and re.match(r"\w+s (?:are|were|have|do|take|cost)\b", self.text)
        return bool(is_plural or (_ASKING if act == "question" else _STATING).fullmatch(word))

    def framed(self, frame: Phrase) -> str:
        if frame.text == f"{COPY}." or frame.text == f"{COPY}?":
            return self.text
        text = self.text if self.keeps_its_ending else self.text.rstrip(".?!") + frame.text[-1]
        if frame.lead and self.first_word != "I":
            text = text[0].lower() + text[1:]
        return frame.lead + text


def parse(content: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    position = 0
    for text in split_sentences(content):
        start = content.index(text, position)
        sentences.append(Sentence(content[position:start] if sentences else "", text))
        position = start + len(text)
    return sentences


def render(sentences: Sequence[Sentence], wording: Sequence[Phrase]) -> str:
    """The reply: the frames of `wording` take the sentences in turn."""
    remaining = iter(sentences)
    text = ""
    for phrase in wording:
        if COPY in phrase.text:
            sentence = next(remaining)
            text += (sentence.gap or " ") + sentence.framed(phrase)
        elif not text or text[-1] in ".?!":
            text += " " + phrase.text
        else:
            text += ("\n" if sentences[-1].keeps_its_ending else ". ") + phrase.text
    return text.strip()
