"""Answer what a driver asks for."""

from dataclasses import replace

from firsttrip.dialogue import standing
from firsttrip.dialogue.turn import Turn
from firsttrip.project.responses import DISCLOSURE
from firsttrip.understanding.facts import Question

_NOT_REPEATED = (
    "utter_noted_",
    "utter_ask_",
    "utter_welcome",
    DISCLOSURE,
    "utter_confirm_opt_out",
    "utter_offer_person",
    "utter_which_",
    "utter_web_link",
    "utter_photo_filed",
)


def answer(turn: Turn) -> None:
    message, step = turn.message, turn.open_step
    if message.has("repeat"):
        turn.replies += [reply for reply in turn.last_replies if not reply.response.startswith(_NOT_REPEATED)]
    _answer_questions(turn)
    if message.has("status"):
        standing.say_status(turn)
    if message.has("help"):
        turn.say(
            f"help_{step.id}"
            if step and step.kind not in ("requirement", "consent") and turn.can_say(f"help_{step.id}")
            else "help"
        )
    if message.has("web_link"):
        turn.say("web_link" if message.link else "no_web_link", link=message.link or "")
    if message.has("may_send_photo"):
        turn.say("may_send_photo")
    if message.other_files and not message.photos:
        turn.say("need_photo")
    if message.has("opt_out") and not message.gets_texts:
        turn.say("how_to_stop")
    if message.has("complaint") and turn.driver.person_requested_at != turn.time:
        turn.say("complaint")


def unanswered(turn: Turn) -> list[str]:
    """The questions that the driver was told cannot be answered."""
    is_told = turn.has_said("cannot_help") or turn.has_said("no_answer")
    said = {reply.response.removeprefix("utter_").partition("__")[0] for reply in turn.replies}
    return [question.words for question in turn.message.all(Question) if is_told and question.faq not in said]


def _answer_questions(turn: Turn) -> None:
    """Those that depend on the city or on a value wait until that is known."""
    driver, questions = turn.driver, turn.message.all(Question)
    waiting, driver.postponed_intent = (driver.postponed_intent or "").split(), None
    for faq in filter(turn.project.has_answer, waiting):
        _answer(turn, Question(1.0, "", faq), is_new=False)
    for question in questions:
        if question.faq and not question.other:
            _answer(turn, question, is_new=True)
    is_taken_up = turn.message.has("person", "status", "help", "web_link", "may_send_photo", "repeat", "withdraw")
    if any(question.faq is None for question in questions) and not is_taken_up:
        turn.say("no_answer" if any(question.faq for question in questions) else "cannot_help")


def _answer(turn: Turn, question: Question, is_new: bool) -> None:
    """The table's row that fits this driver most closely, or else the entry's plain answer."""
    assert question.faq
    driver, entry = replace(turn.driver, city=question.city or turn.driver.city), turn.project.faq.get(question.faq)
    rows = sorted(entry.answers, key=lambda row: -len(row.when)) if entry else []
    row = next((row for row in rows if driver.meets(row.when, turn.steps) is not False), None)
    name = row.response.removeprefix("utter_") if row else question.faq
    if f"utter_{name}" not in turn.project.responses.variations:
        turn.say("cannot_help")
        return
    unknown = [
        key for key, wanted in (row.when if row else {}).items() if driver.meets({key: wanted}, turn.steps) is None
    ]
    if not unknown and turn.can_say(name, question.city):
        turn.say(name, question.city, question.lead)
        return
    needed = {*unknown, *turn.project.responses.placeholders(f"utter_{name}") - turn.values.keys()}
    deciding = [s for s in turn.project.settings.steps if s.id in needed and (s.holds_value or s.id in unknown)]
    if any(step not in turn.steps or driver.is_settled(step) for step in deciding):  # it will never be known
        turn.say("cannot_help")
        return
    step = next(iter(deciding), None)
    if is_new:
        turn.say("depends_on_step" if step else "depends_on_city", step=step.name if step else "")
    turn.driver.postponed_intent = " ".join({*(turn.driver.postponed_intent or "").split(), question.faq})
