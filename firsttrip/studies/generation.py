"""Study 2 of Wang et al. (2020): Tables 2 and 3, and the rating sheets of Table 4."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from nltk.tokenize.treebank import TreebankWordDetokenizer
from sacrebleu.metrics import BLEU
from safetensors.numpy import load_file, save_file
from scipy import stats

from firsttrip.errors import InputError
from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import console
from firsttrip.project.levels import TONE
from firsttrip.social import SocialScorer
from firsttrip.studies import generation_data, ratings
from firsttrip.studies.generation_data import Part
from firsttrip.training import word_vectors
from firsttrip.training.loop import Schedule
from firsttrip.training.paper_model import PaperModel

_PAPER_TABLE_2 = {"Lexical": "3.17, 0.689", "Lexical + Social": "9.89, 0.750", "Lexical + Social, mean scores": ""}
_PAPER_TABLE_3 = ("0.601, 0.737, +22.7%", "0.147, 0.259, +76.6%")

Replies = list[list[str]]


def run(corpora: Path, log: Path | None, pairs: int, epochs: int, vectors: Path | None, folder: Path) -> list[Table]:
    given = _read_vectors(vectors) if vectors else None
    parts = generation_data.gather(corpora, log, pairs)
    train, test = parts["train"], parts["test"]
    mean, spread = train.scores.mean(0), np.maximum(train.scores.std(0), 1e-6)
    social = {name: (part.scores - mean) / spread for name, part in parts.items()}
    lexical, with_social = (_trained(parts, social, is_social, epochs, folder) for is_social in (False, True))
    generated = {
        "Lexical": lexical.generate(test.messages, social["test"]),
        "Lexical + Social": with_social.generate(test.messages, social["test"]),
        "Lexical + Social, mean scores": with_social.generate(test.messages, 0 * social["test"]),
    }
    unenhanced = _texts(generated["Lexical + Social"])
    rises = np.diag(test.scores.std(0) / spread)
    enhanced = [_texts(with_social.generate(test.messages, social["test"] + rise)) for rise in rises]
    for feature, texts in zip(TONE, enhanced, strict=True):
        ratings.write_sheets(folder, feature, _texts(test.messages), unenhanced, texts)
    words = given or word_vectors.fit(train.messages + train.replies)
    sizes = ", ".join(f"{len(part.messages):,} {name}" for name, part in parts.items())
    note = f"Pairs: {sizes}. Word vectors: {vectors.name if vectors else 'trained on the training pairs'}."
    return [_table_2(generated, test.replies, words, note), _table_3(unenhanced, enhanced)]


def similarity(words: KeyedVectors, first: Sequence[str], second: Sequence[str]) -> float:
    """The cosine between the mean vectors of two texts, or 0 if one has no known word."""
    known = [[token for token in tokens if token in words] for tokens in (first, second)]
    if not all(known):
        return 0.0
    one, other = (np.mean(words[tokens], axis=0) for tokens in known)
    return float(one @ other / np.linalg.norm(one) / np.linalg.norm(other))


def _read_vectors(path: Path) -> KeyedVectors:
    try:
        return KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes, limit=500_000)
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} is not in word2vec's text format or, named .bin, its binary one.") from error


def _trained(
    parts: dict[str, Part], social: dict[str, np.ndarray], is_social: bool, epochs: int, folder: Path
) -> PaperModel:
    """A finished model is kept, so that a study interrupted in the second does not train the first again."""
    model = PaperModel.new(parts["train"].messages + parts["train"].replies, is_social)
    train, validation = (
        model.examples(parts[n].messages, social[n], parts[n].replies) for n in ("train", "validation")
    )
    digest = hashlib.sha256(b"".join(array.tobytes() for array in train.values())).hexdigest()[:12]
    kept = folder / f"{'social' if is_social else 'lexical'}-{epochs}-{digest}.safetensors"
    if not kept.exists():
        console.print(f"Training the {'Lexical + Social' if is_social else 'Lexical'} model.")
        schedule = Schedule([np.arange(len(train["social"]))] * epochs, 2e-3, batch_size=128, patience=1)
        save_file(model.fit(train, validation, schedule).weights, kept)
    return PaperModel(model.words, load_file(kept))


def _texts(replies: Replies) -> list[str]:
    join = TreebankWordDetokenizer().detokenize
    return [join(tokens).replace(" .", ".") for tokens in replies]


def _table_2(generated: dict[str, Replies], true: Replies, words: KeyedVectors, note: str) -> Table:
    bleu = BLEU(tokenize="none", force=True, references=[[" ".join(tokens) for tokens in true]])
    alike = {
        name: np.array([similarity(words, *both) for both in zip(replies, true, strict=True)])
        for name, replies in generated.items()
    }
    rows = [
        [
            name,
            f"{bleu.corpus_score([' '.join(tokens) for tokens in replies], None).score:.2f}",
            float(alike[name].mean()),
            "" if name == "Lexical" else f"{stats.ttest_rel(alike[name], alike['Lexical']).pvalue:.1e}",
            _PAPER_TABLE_2[name],
        ]
        for name, replies in generated.items()
    ]
    header = ["Model", "BLEU", "word2vec similarity", "p against Lexical", "Paper, on its private data"]
    return Table("Table 2: content preservation", header, rows, f"{note} BLEU: {bleu.get_signature()}.")


def _table_3(unenhanced: list[str], enhanced: list[list[str]]) -> Table:
    scorer, rows = SocialScorer(svm=True), []
    for feature, texts, paper in zip(TONE, enhanced, _PAPER_TABLE_3, strict=True):
        before, after = (
            np.array([getattr(scorer.score(text), feature) for text in side]) for side in (unenhanced, texts)
        )
        test = stats.ttest_ind(after, before, equal_var=False)
        change = f"{after.mean() / max(before.mean(), 1e-9) - 1:+.1%}"
        rows.append(
            [feature, before.mean(), after.mean(), change, f"{test.statistic:.1f}", f"{test.pvalue:.1e}", paper]
        )
    header = ["Feature", "Unenhanced", "Enhanced", "Change", "Welch's t", "p", "Paper, on its private data"]
    return Table("Table 3: one standard deviation up", header, rows)
