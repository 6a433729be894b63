"""File a driver's photos under the document that they show, for staff to review."""

from firsttrip.dialogue.turn import PHOTO, Turn
from firsttrip.project.settings import Step
from firsttrip.store.record import Photo
from firsttrip.understanding import mentions

BY_PHOTO = "(sent a photo)"


def take_photos(turn: Turn) -> bool:
    driver, message = turn.driver, turn.message
    answers_which = driver.open_question == PHOTO and bool(message.clauses) and not message.photos
    if not message.photos and not answers_which:
        return False
    new = [Photo(url, turn.time) for url in message.photos]
    driver.photos += new
    photos = new or driver.unfiled_photos
    named = [step for step in mentions.steps_in(message.text, turn.steps) if step.kind != "requirement"]
    meant = [step for step in named if not mentions.denies(message.text, step)]
    if step := _only_document(meant if named or answers_which else _asked_about(turn)):
        for photo in photos:
            photo.step = step.id
        if not driver.is_done(step) and not _caption_says_no(turn, step):
            turn.record(step, "yes", BY_PHOTO)
        turn.say("photo_filed", step=step.name)
        turn.open(None)
    elif answers_which:
        if all(clause.asks for clause in message.clauses):
            return False
        turn.say("photo_unfiled")
        turn.open(None)
    else:
        turn.open(PHOTO)
    return True


def _caption_says_no(turn: Turn, step: Step) -> bool:
    """As with a screenshot of an error. Staff still see the photo, and the question is asked again."""
    reading = turn.read_about(step) if turn.message.photos and turn.message.statement else None
    return bool(reading and reading.confident and reading.label == "no")


def _only_document(steps: list[Step]) -> Step | None:
    return steps[0] if len(steps) == 1 and steps[0].kind == "document" else None


def _asked_about(turn: Turn) -> list[Step]:
    """The question that the driver had seen, or the document that they have just been told how to send."""
    seen = turn.message.seen.question if turn.message.seen else turn.driver.open_question
    asked = [step for step in turn.steps if step.id == seen]
    owed = [step for step in turn.steps if step.kind == "document" and turn.driver.state(step) in ("no", "rejected")]
    if not asked:
        return owed if seen is None else []
    # "Not yet" brings help with that document and then the next question, and a photo could be for either.
    return list({*asked, *(step for step in owed if step.id in turn.driver.just_declined)})
