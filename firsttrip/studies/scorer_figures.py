"""How well the shipped scorer agrees with people, and what the guard stops."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import track
from firsttrip.social import SocialScorer, guard
from firsttrip.training import politeness, wordings
from firsttrip.training.corpora import sgdd_tst
from firsttrip.training.corpora.politeness import DOMAINS, read
from firsttrip.training.metrics import Estimate, bootstrap, share
from firsttrip.training.scorer import is_held_out

_FROM_SGDD = 2000


def correlations(corpora: Path) -> Table:
    requests = read(corpora)
    held_out = {domain: [r for r in requests if is_held_out(r) and r.domain == domain] for domain in DOMAINS}
    shipped, svm = SocialScorer(), politeness.fit([request for request in requests if not is_held_out(request)])
    rows = [
        [name, *(_pearson([rate(r.text) for r in each], [r.score for r in each]) for each in held_out.values())]
        for name, rate in (("Transformer", lambda text: shipped.score(text).politeness), ("SVM", svm))
    ]
    header = ["Model", *(f"{domain}, {len(each):,}" for domain, each in held_out.items())]
    return Table("Pearson's r with people's ratings of held-out requests", header, rows)


def guarding(corpora: Path | None) -> Table:
    pairs = [
        (f"Written, {kind}", record["content"], text)
        for record in wordings.records("spoilt_test.jsonl")
        for kind in ("kept", "dropped", "added", "changed")
        for text in record[kind]
    ]
    rewrites = sgdd_tst.read(corpora) if corpora else []
    for each in random.Random(0).sample(rewrites, min(_FROM_SGDD, len(rewrites))):
        pairs.append((f"SGDD-TST, {each.verdict.replace('_', ' ')}", each.original, each.text))
    stopped = defaultdict(list)
    for kind, content, text in track(pairs, "Guarding"):
        stopped[kind].append(guard.fault(content, text) is not None)
    stopped["Written, all spoilt"] = [
        x for kind in ("dropped", "added", "changed") for x in stopped[f"Written, {kind}"]
    ]
    rows = [[kind, len(each), share(sum(each), len(each))] for kind, each in sorted(stopped.items(), reverse=True)]
    return Table("Rewrites that the guard stops", ["Rewrites", "Count", "Stopped"], rows)


def _pearson(ours: list[float], theirs: list[float]) -> Estimate:
    both = np.array([ours, theirs])
    return bootstrap(lambda rows: np.corrcoef(both[:, rows])[0, 1], len(ours))
