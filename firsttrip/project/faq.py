"""The table of common questions, as a help centre exports it."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from firsttrip.errors import InputError
from firsttrip.files.tables import Row, read_columns
from firsttrip.project.responses import Variation
from firsttrip.project.settings import Settings
from firsttrip.text.plain import plain
from firsttrip.text.sentences import split_sentences

MOST_ENTRIES = 5000

_SYNONYMS = {
    "question": ("title", "subject", "article_title"),
    "answer": ("body", "content", "article", "article_body"),
}
_LINKS = ("link", "url", "html_url", "article_url", "public_url")
_BEFORE_A_LINK, _WITHOUT_A_LINK = 300, 600  # characters
_BLOCK = re.compile(r"</?(?:p|div|li|ul|ol|br|h\d|tr|table)\b[^<>]*>", re.IGNORECASE)
_UNSEEN = re.compile(r"<(style|script)\b.*?</\1>|<!--.*?-->", re.IGNORECASE | re.DOTALL)
_ANCHOR = re.compile(r"""<a\b[^<>]*href=["'](?:mailto:|tel:|(?=http))([^"'<>]+)["'][^<>]*>(.{0,300}?)</a>""", re.I)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://[^()\s]+)\)")
_MARKUP = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|\*\*|^#+ |^\s*[-*•] ", re.MULTILINE)
_BRACES = re.compile(r"(?<!\{)\{[a-z][a-z0-9_]*\}(?!\})|[{}]")
# One of these doubles the cost of a text.
_AS_TYPED = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})


@dataclass(frozen=True)
class Answer:
    """`when` is as a step's, and empty for the answer that holds when no other does."""

    response: str
    when: dict[str, tuple[str, ...]]
    variation: Variation
    place: str


@dataclass
class Entry:
    """`id` starts with faq_, so that an intent of that name lends the entry its examples."""

    id: str
    question: str
    article: str
    examples: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)


def faq_of(folder: Path, settings: Settings) -> dict[str, Entry]:
    cities = {key: city.name for key, city in settings.cities.items()}
    return read_faq(folder / settings.faq, cities) if settings.faq else {}


def read_faq(path: Path, cities: Mapping[str, str] | None = None) -> dict[str, Entry]:
    """Rows with one id, or else one question, are one entry. A row without an answer is still to be written.

    `cities` gives each city's name by its key, since a row may use either.
    """
    table = read_columns(
        path, ["question", "answer"], ["id", "examples", "news", "city", "when", *_LINKS], None, _SYNONYMS
    )
    entries: dict[str, Entry] = {}
    mistakes = []
    for row in map(table.row, range(len(table.lines))):
        try:
            _add(row, entries, cities or {})
        except InputError as error:
            mistakes.append(str(error))
        if len(entries) > MOST_ENTRIES:
            raise row.error(
                f"the table has more than {MOST_ENTRIES:,} entries. Remove those that drivers do not ask about."
            )
    if mistakes:
        raise InputError("\n".join(mistakes))
    return entries


def _add(row: Row, entries: dict[str, Entry], cities: Mapping[str, str]) -> None:
    question, article = _as_text(row["question"]), _as_text(row["answer"])
    if not article:
        return
    name, when = entry_id(row["id"] or question), _conditions(row, cities)
    if not row["id"] and name in entries and any(answer.when == when for answer in entries[name].answers):
        name = f"{name}_{len(entries)}"  # another article under the same title
    if name not in entries and not question:
        raise row.error("question is empty. Write it, or remove the row.")
    news = row.choice("news", ["good", "neutral", "bad"]) if row["news"].strip() else None
    entry = entries.setdefault(name, Entry(name, question, article))
    entry.examples += filter(None, map(str.strip, re.split(r"[|;\n]", row["examples"])))
    response = f"utter_{name}" + (f"__{len(entry.answers) + 1}" if when else "")
    variation = {"text": _shortened(article, row), "metadata": {"news": news} if news else {}}
    entry.answers.append(Answer(response, when, variation, row.place))


def entry_id(written: str) -> str:
    name = "_".join(plain(written).split())
    return name if name.startswith("faq_") else f"faq_{name}"


def _conditions(row: Row, cities: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Such as `vehicle: car, scooter; city: austin`."""
    when = {}
    for part in filter(str.strip, [*row["when"].split(";"), f"city: {row['city']}" if row["city"].strip() else ""]):
        if not (found := re.fullmatch(r"\s*(\w+)\s*[:=](.+)", part)):
            raise row.error(f"when must look like vehicle: car, scooter, not {part.strip()[:40]!r}.")
        when[found[1].lower()] = tuple(value.strip(" []") for value in re.split(r"[,|]", found[2]))
    if "city" in when:
        key_of = {plain(name): key for key, title in cities.items() for name in (key, title)}
        when["city"] = tuple(key_of.get(plain(name), name) for name in when["city"])
    return when


def _as_text(cell: str) -> str:
    """Without HTML or Markdown, and with braces only around facts. A paragraph or an item ends as a sentence does."""
    cell = _MARKDOWN_LINK.sub(r"\1 (\2)", _ANCHOR.sub(r"\2 (\1)", _UNSEEN.sub("", cell)))
    lines = [" ".join(line.split()) for line in html.unescape(_MARKUP.sub("", _BLOCK.sub("\n", cell))).splitlines()]
    *earlier, last = [line for line in lines if line] or [""]
    text = " ".join(
        [*(f"{line}." if line[-1].isalnum() and "://" not in line.split()[-1] else line for line in earlier), last]
    )
    return _BRACES.sub(lambda found: {"{": "(", "}": ")"}.get(found[0], found[0]), text).translate(_AS_TYPED)


def _shortened(article: str, row: Row) -> str:
    link = next((row[name].strip() for name in _LINKS if row[name].strip().startswith("http")), "")
    most = _BEFORE_A_LINK if link else _WITHOUT_A_LINK
    if len(article) <= most:
        return article
    text, *rest = split_sentences(article)
    for sentence in rest:
        if len(text) + len(sentence) >= most:
            break
        text += f" {sentence}"
    return f"{text} More at {link}" if link else text
