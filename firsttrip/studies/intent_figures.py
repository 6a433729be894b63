"""How well a project's NLU examples let it answer common questions, and decline the rest."""

from firsttrip import paths
from firsttrip.clock import now
from firsttrip.files.markdown_table import Table
from firsttrip.files.tables import read_table
from firsttrip.project.project import Project
from firsttrip.text.plain import plain
from firsttrip.training.intents import fit, read_examples
from firsttrip.training.metrics import share
from firsttrip.understanding.context import Context
from firsttrip.understanding.facts import Question
from firsttrip.understanding.understand import Understander


def run(project: Project, split: str) -> list[Table]:
    texts, intents = read_examples(project.folder / "data")
    understander, trained = Understander(project, fit(texts, intents)), set(map(plain, texts))
    context = Context(now().date(), city=next(iter(project.settings.cities)))
    outcomes: dict[str, list[bool]] = {}

    def count(measure: str, outcome: bool) -> None:
        outcomes.setdefault(measure, []).append(outcome)

    for row in read_table(paths.DATA / "intents" / f"{split}.tsv", ["text", "intent", "lead"]):
        text, true = row["text"], row["intent"]
        if plain(text) in trained or not (true.startswith("faq_") or true == "out_of_scope"):
            continue
        leads = {f.faq: f.lead for f in understander.understand(text, context) if isinstance(f, Question) and f.faq}
        if true == "out_of_scope":
            count("Off-topic texts that get an answer", bool(leads))
            continue
        count("Common questions that get their answer", true in leads)
        count("Common questions that get another answer", bool(leads.keys() - {true}))
        if row["lead"] not in ("", "middle") and true in leads:
            count("Yes-no questions whose answer leads with yes or no", leads[true] is not None)
        if row["lead"] and leads.get(true):
            count("Leads that are wrong", leads[true] != row["lead"])
    rows = [[measure, len(found), share(sum(found), len(found))] for measure, found in sorted(outcomes.items())]
    note = "The texts are model-written and model-labelled. Any that equals an NLU example is left out."
    return [Table(f"Intents of the {split} set", ["Measure", "Texts", "Share"], rows, note)]
