"""Study 2 of Wang et al. (2020): Tables 2 and 3, and the rating sheets of Table 4."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from sacrebleu.metrics import BLEU
from safetensors import safe_open
from safetensors.numpy import load_file, save
from scipy import stats

from firsttrip.errors import InputError
from firsttrip.files.disk import write_whole
from firsttrip.files.progress import console
from firsttrip.project.levels import TONE
from firsttrip.social import ReplyGenerator, SocialScorer
from firsttrip.studies import generation_data, papers, rating_sheets
from firsttrip.studies.generation_data import Part
from firsttrip.studies.results import Result, verdict
from firsttrip.studies.serving_replies import ServingReplies
from firsttrip.training import word_vectors
from firsttrip.training.paper_model import PaperModel
from firsttrip.training.watched_schedule import WatchedSchedule

Replies = list[list[str]]


def run(
    corpora: Path,
    log: Path | None,
    pairs: int,
    epochs: int,
    vectors: Path | None,
    folder: Path,
    generator: Path | None = None,
) -> list[Result]:
    serving_generator = ReplyGenerator(generator)  # a wrong folder should fail before the training, not after it
    given = _read_vectors(vectors) if vectors else None
    parts = generation_data.gather(corpora, log, pairs)
    train, test = parts["train"], parts["test"]
    mean, spread = train.scores.mean(0), np.maximum(train.scores.std(0), 1e-6)
    social = {name: (part.scores - mean) / spread for name, part in parts.items()}
    lexical, lexical_epochs = _trained(parts, social, False, epochs, folder)
    with_social, social_epochs = _trained(parts, social, True, epochs, folder)
    generated = {
        "Lexical": lexical.generate(test.messages, social["test"]),
        "Lexical + Social": with_social.generate(test.messages, social["test"]),
        "Lexical + Social, mean scores": with_social.generate(test.messages, 0 * social["test"]),
    }
    unenhanced = _texts(generated["Lexical + Social"])
    rises = np.diag(test.scores.std(0) / spread)
    enhanced = [_texts(with_social.generate(test.messages, social["test"] + rise)) for rise in rises]
    serving = ServingReplies(serving_generator, test.exchanges)
    for feature, texts in zip(TONE, enhanced, strict=True):
        console.print(f"Writing the {feature} sheet.")
        replies = list(map(rating_sheets.Replies, unenhanced, texts))
        systems: dict[str, Callable[[int], rating_sheets.Replies]] = {
            rating_sheets.PAPER_MODEL: replies.__getitem__,
            rating_sheets.SERVING: partial(serving.replies, feature),
        }
        rating_sheets.write(folder, feature, _texts(test.messages), systems)
    words = given or word_vectors.fit(train.messages + train.replies)
    sizes = ", ".join(f"{len(part.messages):,} {name}" for name, part in parts.items())
    note = (
        f"Pairs: {sizes}. Lexical {_ending(lexical_epochs, epochs)}. Lexical + Social {_ending(social_epochs, epochs)}."
        f" Word vectors: {vectors.name if vectors else 'trained on the training pairs'}."
    )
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
        raise InputError(
            f"{path} is not in word2vec's text format or, named .bin, its binary one. "
            "Give --vectors such a file, or leave it out."
        ) from error


def _trained(
    parts: dict[str, Part], social: dict[str, np.ndarray], is_social: bool, epochs: int, folder: Path
) -> tuple[PaperModel, int]:
    """The model, and how many epochs it ran. It is kept, so that an interrupted study does not train it again."""
    model = PaperModel.new(parts["train"].messages + parts["train"].replies, is_social)
    train, validation = (
        model.examples(parts[n].messages, social[n], parts[n].replies) for n in ("train", "validation")
    )
    digest = hashlib.sha256(b"".join(array.tobytes() for array in train.values())).hexdigest()[:12]
    kept = folder / f"{'social' if is_social else 'lexical'}-up-to-{epochs}-{digest}.safetensors"
    if not kept.exists():
        console.print(f"Training the {'Lexical + Social' if is_social else 'Lexical'} model.")
        schedule = WatchedSchedule([np.arange(len(train["social"]))] * epochs, 2e-3, batch_size=128, patience=1)
        weights = model.fit(train, validation, schedule).weights
        write_whole(kept, save(weights, {"epochs": str(schedule.epochs_run)}))
    with safe_open(kept, "numpy") as file:  # type: ignore[attr-defined]
        return PaperModel(model.words, load_file(kept)), int(file.metadata()["epochs"])


def _ending(epochs_run: int, most: int) -> str:
    if epochs_run < most:
        return f"had its least validation loss after epoch {epochs_run - 1}, and stopped when it rose"
    return f"ran to the cap of {most} epochs, so its validation loss may still have been falling: raise --epochs"


def _texts(replies: Replies) -> list[str]:
    return [generation_data.as_text(tokens) for tokens in replies]


def _table_2(generated: dict[str, Replies], true: Replies, words: KeyedVectors, note: str) -> Result:
    bleu = BLEU(tokenize="none", force=True, references=[[" ".join(tokens) for tokens in true]])
    alike = {
        name: np.array([similarity(words, *both) for both in zip(replies, true, strict=True)])
        for name, replies in generated.items()
    }
    scores = {
        name: bleu.corpus_score([" ".join(tokens) for tokens in replies], None).score
        for name, replies in generated.items()
    }
    rows = [
        [
            name,
            f"{scores[name]:.2f}",
            float(alike[name].mean()),
            "" if name == "Lexical" else f"{stats.ttest_rel(alike[name], alike['Lexical']).pvalue:.1e}",
            papers.figures("social-2", [name], ["BLEU", "word2vec similarity"]),
        ]
        for name, replies in generated.items()
    ]
    plain, social, uninformed = generated
    finding = verdict(
        "the social features bring replies closer to the true ones",
        [scores[social] > scores[plain], alike[social].mean() > alike[plain].mean()],
        f"BLEU goes from {scores[plain]:.2f} to {scores[social]:.2f}, and similarity from {alike[plain].mean():.3f} to "
        f"{alike[social].mean():.3f}. Without the true reply's scores, BLEU is {scores[uninformed]:.2f}",
    )
    header = ["Model", "BLEU", "word2vec similarity", "p against Lexical", "Paper, on its private data"]
    note = f"{note} BLEU: {bleu.get_signature()}."
    return Result("Table 2: content preservation", header, rows, note, "social-2", finding)


def _table_3(unenhanced: list[str], enhanced: list[list[str]]) -> Result:
    scorer, rows, rose, changes = SocialScorer(svm=True), [], [], []
    for feature, texts in zip(TONE, enhanced, strict=True):
        before, after = (
            np.array([getattr(scorer.score(text), feature) for text in side]) for side in (unenhanced, texts)
        )
        test = stats.ttest_ind(after, before, equal_var=False)
        change = f"{after.mean() / max(before.mean(), 1e-9) - 1:+.1%}"
        paper = papers.figures("social-3", [feature], ["Unenhanced", "Enhanced", "Change"])
        rows.append(
            [feature, before.mean(), after.mean(), change, f"{test.statistic:.1f}", f"{test.pvalue:.1e}", paper]
        )
        rose.append(test.statistic > 0 and test.pvalue < 0.05)
        changes.append(f"{feature} changes by {after.mean() - before.mean():+.3f} (p {test.pvalue:.1e})")
    header = ["Feature", "Unenhanced", "Enhanced", "Change", "Welch's t", "p", "Paper, on its private data"]
    finding = verdict("raising a feature raises its score in the replies", rose, ", and ".join(changes))
    return Result("Table 3: one standard deviation up", header, rows, "", "social-3", finding)
