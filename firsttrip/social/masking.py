"""Links, amounts, dates and names as numbered slots, which a model can move but cannot misspell."""

import re
from dataclasses import dataclass
from itertools import islice

from firsttrip.text.sentences import split_sentences

SLOT = re.compile(r"\{(\d+)\}")
MOST_SLOTS = 12

_PLACEHOLDER = re.compile(r"{[^\n{}]+?}")
_HOLE = "\0"
_LONGEST_HEAD = 170  # characters, about the longest content that the model learns from
_EDGES = re.compile(r"(\(*)(.*?)((?:['’]s)?[.,:;!?)]*)", re.DOTALL)
_TOKEN = re.compile(r"\"[^\"\n]{1,80}\"\S*|“[^”\n]{1,80}”\S*|(?i:[ap]\.m\.)\S*|\S+")
_ORDINARY = re.compile(r"[A-Za-z][a-z]*(?:['’-][a-z]+)*|OK|-")


@dataclass(frozen=True)
class Masked:
    """In `text`, {1} stands for the first of `values`."""

    text: str
    values: tuple[str, ...]

    def fill(self, wording: str) -> str:
        return SLOT.sub(lambda slot: self.values[int(slot[1]) - 1], wording)

    def apply_to(self, text: str) -> str | None:
        """Another text with the same values masked, or None unless it has them all, in order."""
        parts, position = [], 0
        for number, (value, before) in enumerate(zip(self.values, SLOT.split(self.text)[::2], strict=False), 1):
            pattern = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
            as_ordinary_word = len(pattern.findall(before))
            if not (found := next(islice(pattern.finditer(text, position), as_ordinary_word, None), None)):
                return None
            parts += [text[position : found.start()], f"{{{number}}}"]
            position = found.end()
        return "".join(parts) + text[position:]

    def head_and_tail(self) -> tuple[str, str]:
        """The opening sentences, which are reworded, and the rest of a long content, which stands as it is."""
        end = 0
        for sentence in split_sentences(self.text.partition("\n")[0])[:3]:
            if (following := self.text.index(sentence, end) + len(sentence)) > _LONGEST_HEAD and end:
                break
            end = following
        return self.text[:end], self.text[end:]


def mask(content: str, template: str | None = None) -> Masked:
    """With the `template` that the content was filled from, the masked text is the same whatever filled it."""
    holed, filled = _holes(content, template)
    remaining = iter(filled)
    parts: list[str] = []
    values: list[str] = []
    position = 0
    for start, end in _exact_spans(holed):
        values.append(re.sub(_HOLE, lambda _: next(remaining, _HOLE), holed[start:end]))
        parts += [holed[position:start], f"{{{len(values)}}}"]
        position = end
    return Masked(("".join(parts) + holed[position:]).replace("’", "'"), tuple(values))


def is_filled_from(content: str, template: str) -> bool:
    return content == template or bool(values_in(content, template))


def values_in(content: str, template: str | None) -> dict[str, str]:
    """What filled each of the template's placeholders."""
    names = (found[1:-1] for found in _PLACEHOLDER.findall(template or ""))
    return dict(zip(names, _holes(content, template)[1], strict=False))


def with_stand_ins(masked: str) -> str:
    """For a model that reads ordinary text."""
    return SLOT.sub(r"x\1", masked)


def _holes(content: str, template: str | None) -> tuple[str, list[str]]:
    """The content with a hole for each placeholder, and what stood there, if that is beyond doubt."""
    literals = _PLACEHOLDER.split(template or "")
    filled = _between(content, literals)
    from_the_end = _between(content[::-1], [literal[::-1] for literal in reversed(literals)])
    if not filled or _HOLE in content or filled != [value[::-1] for value in reversed(from_the_end)]:
        return content, []
    return _HOLE.join(literals), filled


def _between(text: str, literals: list[str]) -> list[str]:
    """What stands between the literals, each found as early as it can be. Nothing, unless they span the text."""
    first, *others = literals
    values, position = [], len(first)
    for number, literal in enumerate(others, 1):
        find = text.rfind if number == len(others) else text.find
        if (end := find(literal, position + 1)) < 0:
            return []
        values.append(text[position:end])
        position = end + len(literal)
    return values if text.startswith(first) and position == len(text) else []


def _exact_spans(text: str) -> list[tuple[int, int]]:
    """All but ordinary words. A capital is ordinary at the start of a sentence. Neighbours make one span."""
    spans: list[tuple[int, int]] = []
    starts_sentence = True
    for token in _TOKEN.finditer(text):
        edges = _EDGES.fullmatch(token[0])
        assert edges
        start, end = token.start() + edges.start(2), token.start() + edges.end(2)
        word = edges[2]
        is_name = word[:1].isupper() and not starts_sentence and not re.fullmatch(r"I(?:['’]\w+)?|OK", word)
        if word and (is_name or not _ORDINARY.fullmatch(word)):
            if spans and text[spans[-1][1] : start] == " ":
                start = spans.pop()[0]
            ends_in_abbreviation = re.match(r"\.(?: [a-z]|,)", text[end : end + 3])
            spans.append((start, end + bool(ends_in_abbreviation)))
        is_title = token[0] in ("Dr.", "Mr.", "Mrs.", "Ms.", "St.")
        starts_sentence = (token[0][-1] in ".?!" and not is_title) or text[token.end() : token.end() + 1] == "\n"
    return spans
