"""The generator's examples. Each is conditioned on its target text's measured scores, as in Wang et al. (2020)."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tokenizers import Tokenizer

from firsttrip import paths
from firsttrip.files.progress import track
from firsttrip.social import guard, guard_rules
from firsttrip.social.alignment import align, without_opener
from firsttrip.social.decoding import bridge_input
from firsttrip.social.masking import mask
from firsttrip.social.neural_scorer import shipped_scorer
from firsttrip.social.positivity import cheer
from firsttrip.social.situation import Brief, Placement, SituationReader
from firsttrip.social.words import courtesies, stems, words
from firsttrip.social.writer import adds_cheer, measure, reacts_to_nothing
from firsttrip.text.sentences import split_sentences
from firsttrip.training.corpora import t2g2
from firsttrip.training.corpora.dialogue import Exchange
from firsttrip.training.seq2seq import Example
from firsttrip.training.wordings import Item, masked_like

Pair = tuple[Brief, str]

_LONGEST_LEAD = 12  # words
_CONTRACTIONS = [
    (r"\b([Cc])annot\b", r"\1an't"),
    (r"\bwill not\b", "won't"),
    (r"\b([Dd]o|does|did|is|are|was|were|has|have|could|should|would) not\b(?![,.])", r"\1n't"),
    (r"\b([Yy]ou|[Ww]e|[Tt]hey) are(?= [\w{])", r"\1're"),
    (r"\b(I|[Yy]ou|[Ww]e|[Tt]hey|It) will(?= \w)", r"\1'll"),
    (r"\b(I|[Yy]ou|[Ww]e|[Tt]hey) have(?= (?:\w+(?:[^e]ed|en)|sent|done)\b)", r"\1've"),
    (r"\b(It|That|[Tt]here|Here) is(?= [\w{])", r"\1's"),
    (r"\bI am(?= \w)", "I'm"),
]
_FOR_A_FAULT = re.compile(r"(?:sorry|apolog\w+) (?:for|about)")
_STILTED = re.compile(
    r"may i|mind my|luck|^good[,.!]|for that[,.]|grateful|in touch|your patience|happy \w+ing|good one"
)
_GREETING = re.compile(r"^(?:@\w+ )*(?:(?i:hi|hello|hey)(?: there| [A-Z][a-z]+)?[,.!] *)?")


def from_written(items: Iterable[Item]) -> Iterator[Pair]:
    """Only the rewrites that could be sent. The later parts of a turn just get contractions."""
    for item in map(Item.masked, items):
        content = item.content
        brief = Brief(content, item.place, item.mood or "none", item.news or "neutral")
        mended = dict.fromkeys(_mended(content, text) for text in item.rewrites)
        usable = [text for text in mended if _is_sendable(content, text) and _suits(brief, text)]
        yield from ((brief, text) for text in usable)
        if item.rewrites:
            yield Brief(content), _contracted(content)


def from_sgd(corpora: Path, most: int) -> Iterator[Pair]:
    """People's wordings that pass the guard. They have a mood of their own, since many are clumsy."""
    pairs = set()
    for each in t2g2.read(corpora):
        content = mask(each.content, each.template)
        pairs |= {(content.text, text) for text in masked_like(content, [each.utterance])}
    ordered = random.Random(0).sample(sorted(pairs), len(pairs))
    faithful = (pair for pair in ordered if guard.masked_fault(*pair) is None)
    return ((Brief(content, "opening", "any"), text) for content, text in islice(faithful, most))


def from_log(exchanges: Iterable[Exchange], reader: SituationReader) -> Iterator[Pair]:
    """An agent's reply is the wording of whatever is left when its courtesy is taken off."""
    for exchange in exchanges:
        reply = _GREETING.sub("", exchange.reply.strip())
        wording = mask(reply[:1].upper() + reply[1:]).head_and_tail()[0]
        if content := next((plain for plain in _cuts(wording) if guard.masked_fault(plain, wording) is None), None):
            mood, news = reader.mood(Placement(exchange.message))[0], reader.news(content, None)[0]
            yield Brief(content, "opening", mood, news), wording


def measured(pairs: Sequence[Pair]) -> list[Example]:
    texts = list({text for brief, target in pairs for text in (brief.content, target)})
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(measure, texts)
        scores = dict(zip(texts, track(results, "Scoring", total=len(texts)), strict=True))
    examples = []
    for brief, text in pairs:
        own = scores[brief.content]
        target = scores[text] if brief.place == "opening" else own
        examples.append(Example(brief.prompt, bridge_input(brief, target[None], own)[0], text))
    return examples


def with_rare_words(examples: Sequence[Example], share: float, chance: random.Random) -> list[Example]:
    """In a share of the examples, words that are copied become random ones, so that any word is copied well."""
    pieces = Tokenizer.from_file(str(paths.MODELS / "interpreter" / "tokenizer.json")).get_vocab()
    rare = sorted(piece[1:] for piece in pieces if re.fullmatch("▁[a-z]{4,}", piece) and not cheer(piece[1:]))

    def changed(example: Example) -> Example:
        place, _, content = example.prompt.partition(": ")
        copied = sorted(set(re.findall(r"\b[A-Za-z]{4,}\b(?!')", content)))
        copied = [word for word in copied if stems(word) and not cheer(word) and word.lower() in example.target.lower()]
        target = example.target
        for word in chance.sample(copied, min(len(copied), chance.randint(1, 2))):
            content, target = _swapped(word, chance.choice(rare), content, target)
        return replace(example, prompt=f"{place}: {content}", target=target)

    return [changed(example) if chance.random() < share else example for example in examples]


def _swapped(word: str, other: str, *texts: str) -> list[str]:
    pattern = re.compile(rf"\b{word}\b", re.IGNORECASE)
    if not all(map(pattern.search, texts)) or courtesies(word):
        return list(texts)
    return [pattern.sub(lambda found: other.title() if found[0][0].isupper() else other, text) for text in texts]


def _mended(content: str, text: str) -> str:
    """A paraphrase that the guard would refuse keeps its opening and its sign-off, around the content's own words."""
    if not guard_rules.fault(content, text):
        return text

    def is_added(part: str) -> bool:
        return "{" not in part and not stems(part) & stems(without_opener(content))

    leads = [text[: mark.end()] for mark in re.finditer(r"[.!:] |, (?:but )?", text) if is_added(text[: mark.end()])]
    lead = leads[-1] if leads and stems(leads[-1]) and not re.search(r"(?:\S+ ){4}\S*: $", leads[-1]) else ""
    *earlier, last = split_sentences(text)
    body = _contracted(without_opener(content) if lead else content)
    if (
        lead
        and lead[-2] not in ".!"
        and shipped_scorer().knows(words(body)[0].split("'")[0])
        and words(body)[0][:2] not in ("i", "i'")
    ):
        body = body[0].lower() + body[1:]
    return lead + body + (f" {last}" if earlier and is_added(last) and stems(last) else "")


def _contracted(text: str) -> str:
    for pattern, short in _CONTRACTIONS:
        text = re.sub(pattern, short, text)
    return text


def _suits(brief: Brief, text: str) -> bool:
    """Some written flourishes fit one made-up moment, and the model would use them in all."""
    added = align(brief.content, text)
    assert added
    lead, sign_off = added.before[0], added.after.lstrip(".?! ")
    is_their_news = brief.mood == "answered" and "news" in lead
    has_no_cause = "thanks" in courtesies(sign_off) or (brief.mood != "complained" and _FOR_A_FAULT.search(lead))
    is_twice = stems(lead) and sign_off
    return not (
        reacts_to_nothing(brief, text)
        or is_their_news
        or has_no_cause
        or is_twice
        or _STILTED.search(f"{lead} {sign_off}")
    )


def _is_sendable(content: str, text: str) -> bool:
    only_exclaims = adds_cheer(content, text) and cheer(text) == 0  # which no score would account for
    is_overdone = len(courtesies(text)) > max(len(courtesies(content)), 1)
    return not (only_exclaims or is_overdone or guard_rules.fault(content, text) or guard.miscases(content, text))


def _cuts(wording: str) -> Iterator[str]:
    """The wording without its first words or its last sentence, shortest first."""
    sentences = split_sentences(re.sub(r",? please\b", "", wording))
    cuts = set()
    for kept in filter(None, (sentences, sentences[:-1])):
        tokens = " ".join(kept).split()
        for start in range(min(_LONGEST_LEAD, len(tokens) - 2) + 1):
            text = " ".join(tokens[start:])
            was_request = re.search(r"(?:could|would|can) you[^.!?]*$", " ".join(tokens[:start]), re.IGNORECASE)
            cuts.add(text[0].upper() + (text[1:].replace("?", ".", 1) if was_request else text[1:]))
    return iter(sorted(cuts, key=lambda text: (len(text), text)))
