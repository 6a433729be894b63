"""Answer what a driver asks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from firsttrip.dialogue import standing
from firsttrip.dialogue.turn import Turn
from firsttrip.project.settings import Step
from firsttrip.understanding import mentions
from firsttrip.understanding.clauses import UNSURE, Clause
from firsttrip.yesno import Reading

_MOST_ANSWERS = 3
_ON_TOPIC = 10  # how much likelier a question is when its step is at hand
_TAKE_THE_WHOLE_STATEMENT = ("noted_city", "noted_consent", "photo_filed", "photo_unfiled", "reopen")
_SURE_LEAD, _SURE_OF_NUMBERS = 0.97, 0.99
# A yes or no could mislead here: "can't I?" and "A or B?" have no clear yes.
_NO_LEAD = re.compile(r"\b(?:not|no|never|without|or|\w+n['’]t|cant|dont|wont|isnt|doesnt|arent)\b", re.I)


def answer_questions(turn: Turn, settled: bool, topics: Sequence[Step]) -> bool:
    """Whether anything was asked. `settled` says that the message's statement was taken as an answer.

    `topics` are the steps that the assistant had just spoken of.
    """
    before = len(turn.replies)
    if turn.driver.city and (postponed := turn.driver.postponed_intent):
        turn.driver.postponed_intent = None
        if postponed in turn.project.responses.intents:
            turn.say(postponed)
    clauses = [clause for clause in turn.message.clauses if clause.asks or not (settled and clause.may_answer)]
    if turn.message.photos or any(map(turn.has_said, _TAKE_THE_WHOLE_STATEMENT)):
        clauses = [clause for clause in clauses if clause.asks]
    answered: set[str] = set()
    for clause in (_in_context(turn, clause, topics) for clause in clauses):
        if clause.intent not in answered and len(answered) < _MOST_ANSWERS and _answer(turn, clause):
            answered.add(clause.intent)
    return len(turn.replies) > before


def lead_for(question: str, reading: Reading) -> str | None:
    """Yes or no, when the approved answer surely means that. Opposite questions share one answer, so it is read."""
    needed = _SURE_OF_NUMBERS if re.search(r"\d", question) else _SURE_LEAD
    sure = reading.label != "middle" and reading.probabilities[reading.label] >= needed
    return reading.label if sure and not _NO_LEAD.search(question) else None


def _in_context(turn: Turn, clause: Clause, topics: Sequence[Step]) -> Clause:
    """ "How much is it?" is about the step at hand, unless it names another."""
    theirs = {intent: clause.odds[intent] for step in topics for intent in step.questions if intent in clause.odds}
    if not theirs or clause.intent in theirs or mentions.steps_in(clause.text, turn.steps):
        return clause
    best = max(theirs, key=theirs.__getitem__)
    may_yield = clause.intent == UNSURE or clause.intent.startswith("faq_")
    is_likelier = _ON_TOPIC * theirs[best] > 1 - sum(theirs.values())
    return replace(clause, intent=best) if may_yield and is_likelier else clause


def _answer(turn: Turn, clause: Clause) -> bool:
    alone = len(turn.message.clauses) == 1
    if clause.intent.startswith("faq_"):
        _answer_common_question(turn, clause)
    elif clause.intent == "ask_status":
        standing.say_status(turn)
    elif clause.intent == "ask_help":
        step = turn.open_step
        turn.say(f"help_{step.id}" if step and step.kind in ("document", "task") else "help")
    elif clause.intent == "ask_web_link":
        turn.say("web_link" if turn.message.link else "no_web_link", link=turn.message.link or "")
    elif clause.intent == "opt_out":
        turn.say("how_to_stop")
    elif clause.intent == "complain" and not turn.message.has("ask_person"):
        turn.say("complaint")
    elif (clause.intent == "out_of_scope" and (clause.asks or alone)) or (clause.asks and clause.intent == UNSURE):
        turn.say("cannot_help")
    else:
        return False
    return True


def _answer_common_question(turn: Turn, clause: Clause) -> None:
    named = mentions.cities_in(clause.text, turn.project.settings)
    city = named[0] if len(named) == 1 else turn.driver.city
    if turn.project.responses.placeholders(f"utter_{clause.intent}") - set(turn.project.settings.facts_in(city)):
        turn.say("depends_on_city")
        turn.driver.postponed_intent = clause.intent
        return
    lead = None
    if clause.yes_no_question:
        lead = lead_for(clause.text, turn.read(clause.text, turn.wording(clause.intent, city)))
    turn.say(clause.intent, city, lead)
