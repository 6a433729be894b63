"""How well a project's NLU examples let it answer common questions, and decline the rest."""

from firsttrip import paths
from firsttrip.dialogue.questions import lead_for
from firsttrip.files.markdown_table import Table
from firsttrip.files.tables import read_table
from firsttrip.project.project import Project
from firsttrip.text.plain import plain
from firsttrip.training.intents import fit, read_examples
from firsttrip.training.metrics import share
from firsttrip.understanding.clauses import ClauseReader
from firsttrip.yesno import QuestionDetector


def run(project: Project, split: str) -> list[Table]:
    texts, intents = read_examples(project.folder / "data")
    reader, trained = ClauseReader(fit(texts, intents)), set(map(plain, texts))
    interpreter, detector = project.interpreter(), QuestionDetector()
    facts = project.settings.facts_in(next(iter(project.settings.cities)))
    outcomes: dict[str, list[bool]] = {}

    def count(measure: str, outcome: bool) -> None:
        outcomes.setdefault(measure, []).append(outcome)

    for row in read_table(paths.DATA / "intents" / f"{split}.tsv", ["text", "intent", "lead"]):
        text, true = row["text"], row["intent"]
        if plain(text) in trained:
            continue
        clauses = reader.read(text)
        answered = {clause.intent for clause in clauses if clause.intent.startswith("faq_")}
        if true.startswith("faq_"):
            count("Common questions that get their answer", true in answered)
            count("Common questions that get another answer", bool(answered - {true}))
        elif true == "out_of_scope":
            count("Off-topic texts that get an answer", bool(answered))
        elif true == "answer":
            marked = [c.as_yes_no_question() if detector.detect(c.text).yes_no_question else c for c in clauses]
            count("Answers that reach the interpreter", any(clause.may_answer for clause in marked))
        else:
            count("Other intents found", any(clause.intent == true for clause in clauses))
        if row["lead"] and true in answered:
            reading = interpreter.interpret(text, project.responses.text(f"utter_{true}", facts))
            lead = lead_for(text, reading) if detector.detect(text).yes_no_question else None
            if row["lead"] != "middle":
                count("Yes-no questions whose answer leads with yes or no", lead is not None)
            if lead:
                count("Leads that are wrong", lead != row["lead"])
    rows = [[measure, len(found), share(sum(found), len(found))] for measure, found in sorted(outcomes.items())]
    note = "The texts are model-written and model-labelled. Any that equals an NLU example is left out."
    return [Table(f"Intents of the {split} set", ["Measure", "Texts", "Share"], rows, note)]
