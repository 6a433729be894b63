"""Answer what a driver asks for."""

from firsttrip.dialogue import standing
from firsttrip.dialogue.turn import Turn
from firsttrip.understanding.facts import Question

_NOT_REPEATED = (
    "utter_noted_",
    "utter_ask_",
    "utter_welcome",
    "utter_disclosure",
    "utter_confirm_opt_out",
    "utter_offer_person",
    "utter_which_photo",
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
        turn.say(f"help_{step.id}" if step and step.kind in ("document", "task") else "help")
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


def _answer_questions(turn: Turn) -> None:
    """Those that depend on the city wait until it is known."""
    driver, questions = turn.driver, turn.message.all(Question)
    if driver.city:
        waiting, driver.postponed_intent = (driver.postponed_intent or "").split(), None
        questions = [*(Question(1.0, "", faq) for faq in waiting if faq in turn.project.responses.intents), *questions]
    for question in questions:
        if question.faq and turn.can_say(question.faq, question.city):
            turn.say(question.faq, question.city, question.lead)
        elif question.faq:
            turn.say("depends_on_city")
            driver.postponed_intent = " ".join({*(driver.postponed_intent or "").split(), question.faq})
    is_taken_up = turn.message.has("person", "status", "help", "web_link", "may_send_photo", "repeat", "withdraw")
    if any(question.faq is None for question in questions) and not is_taken_up:
        turn.say("no_answer" if any(question.faq for question in questions) else "cannot_help")
