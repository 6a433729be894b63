"""How well a FAQ table answers questions, without examples and with a few."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from firsttrip.clock import now
from firsttrip.files.markdown_table import Table
from firsttrip.files.progress import track
from firsttrip.files.tables import read_table
from firsttrip.project.faq import Entry, entry_id, read_faq
from firsttrip.project.project import Project
from firsttrip.project.responses import Responses
from firsttrip.text.plain import plain
from firsttrip.training.corpora import banking77
from firsttrip.training.intents import fit, read_examples
from firsttrip.training.metrics import share
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import Question
from firsttrip.understanding.faq_index import FaqIndex
from firsttrip.understanding.faq_matching import ranked
from firsttrip.understanding.reader import Reader
from firsttrip.understanding.understand import Understander

_DRAWS = 3


def run(project: Project, files: Sequence[tuple[Path, Path]]) -> Table:
    """Through the whole understanding, with each table in place of the project's own questions."""
    classifier, context = fit(*read_examples(project.folder / "data")), Context(now().date())
    outcomes = defaultdict(list)
    for table, asked in files:
        responses = Responses.load(project.folder / "domain.yml")
        kept = {name: each for name, each in responses.variations.items() if not name.startswith("utter_faq_")}
        its = Project.assemble(project.folder, project.settings, replace(responses, variations=kept), read_faq(table))
        understander = Understander(its, classifier)
        for row in track(read_table(asked, ["message", "id"]), "Asking"):
            found = [fact for fact in understander.understand(row["message"], context) if isinstance(fact, Question)]
            given = {fact.faq for fact in found if fact.faq and not fact.other}
            offered = {each for fact in found if fact.other for each in (fact.faq, fact.other)}
            if not plain(row["id"]):
                outcomes["Questions that no entry covers, given an answer"].append(bool(given))
                continue
            true = entry_id(row["id"])
            outcomes["Questions answered rightly"].append(given == {true})
            outcomes["Questions given a wrong entry"].append(bool(given - {true}))
            outcomes["Questions asked back, with the right entry among the two"].append(true in offered and not given)
    rows = [[measure, len(found), share(sum(found), len(found))] for measure, found in outcomes.items()]
    return Table("A FAQ table without examples", ["Measure", "Questions", "Share"], rows)


def banking(corpora: Path) -> Table:
    """An entry is nothing but its examples. Each draw of them takes its own third of the test set."""
    examples, test, reader, rows = banking77.examples(corpora), banking77.test(corpora), Reader(), []
    for count in (1, 5):
        retrieved, reranked = [], []
        for seed in range(_DRAWS):
            chance = random.Random(seed)
            drawn = {name: chance.sample(texts, count) for name, texts in examples.items()}
            index = FaqIndex([Entry(name, first, first, rest) for name, (first, *rest) in drawn.items()])
            for text, name in track(test[seed::_DRAWS], "Asking"):
                retrieved.append(index.retrieve(text)[0].entry == name)
                reranked.append(ranked(index, reader, text, now().date())[0].entry == name)
        rows.append([count, *(share(sum(each), len(each)) for each in (retrieved, reranked))])
    return Table("BANKING77: accuracy of the best entry", ["Examples to an entry", "Retrieved", "Reranked"], rows)
