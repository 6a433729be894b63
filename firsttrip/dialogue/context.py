"""The context in which a driver's next message is read."""

from datetime import date

from firsttrip.dialogue import standing
from firsttrip.dialogue.turn import Turn
from firsttrip.text import finding_dates
from firsttrip.understanding.context import OPT_OUT, PERSON, WHICH_QUESTION, Context, StepInView

_OFFERS = {PERSON: "offer_person", OPT_OUT: "confirm_opt_out"}
_CUES = {
    "noted_city": "city",
    "faq_": "question",
    "status_left": "list",
    "photo_filed": "photo",
    "which_photo": "photo",
}


def context_of(turn: Turn, staff_text: str = "") -> Context:
    """A text that was sent before the open question went out is read against the one before it."""
    driver, seen = turn.driver, turn.message.seen
    asked = None if driver.handed_over else seen.question if seen else driver.open_question
    said = [reply.response.removeprefix("utter_") for reply in turn.last_replies]
    asked = None if "send_photo" in said else asked  # a yes to that says nothing of the upload
    recent = {answer.step for answer in driver.answers if answer.time == driver.last_turn_at}
    with_photo = {photo.step for photo in driver.photos[-1:] if "photo_filed" in said}
    steps = tuple(
        StepInView(s.id, s.name, turn.question_about(s), driver.is_done(s), s.id in recent, s.id in with_photo)
        for s in standing.steps_to_report(turn)
    )
    question = next((step.question for step in steps if step.id == asked), "")
    return Context(
        turn.today,
        asked if question or asked in turn.OWN_QUESTIONS else None,
        turn.wording(_OFFERS[asked]) if asked in _OFFERS else question,
        steps,
        tuple(dict.fromkeys(cue for start, cue in _CUES.items() if any(name.startswith(start) for name in said))),
        next((name.partition("__")[0] for name in reversed(said) if name.startswith("faq_")), None),
        len(turn.message.photos),
        driver.city,
        staff_text,
        _offered(turn) if asked == WHICH_QUESTION else (),
        _offered_days(turn),
    )


def _offered_days(turn: Turn) -> tuple[date, ...]:
    asked = " ".join(
        reply.values.get("value", "") for reply in turn.last_replies if reply.response == "utter_which_date"
    )
    return tuple(day for found in finding_dates.find(asked, turn.today, True, False) for day in found.readings)


def _offered(turn: Turn) -> tuple[str, ...]:
    by_question = {entry.question: entry.id for entry in turn.project.faq.values()}
    asked = [reply.values for reply in turn.last_replies if reply.response == "utter_which_question"]
    found = tuple(by_question.get(values.get(key, ""), "") for values in asked for key in ("first", "second"))
    return found if all(found) else ()
