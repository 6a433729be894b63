"""File a driver's photos under the documents that they show, for staff to review."""

from datetime import timedelta

from firsttrip.dialogue.changes import Changes
from firsttrip.dialogue.turn import Turn
from firsttrip.project.steps import Step
from firsttrip.store.record import BY_PHOTO, Photo
from firsttrip.understanding.context import PHOTO
from firsttrip.understanding.facts import PhotoSubject, Question, StepAnswer

_IN_A_ROW = timedelta(minutes=10)


def take_photos(turn: Turn, changes: Changes) -> None:
    driver, subjects = turn.driver, turn.message.all(PhotoSubject)
    named = [step for fact in subjects if (step := turn.step(fact.step))]
    earlier = [photo for photo in driver.photos if not photo.reviewed and turn.time - photo.time < _IN_A_ROW]
    new = [Photo(url, turn.time) for url in turn.message.photos]
    driver.photos += new
    if new:
        _file(turn, changes, new, named or _unnamed(turn, changes, new, earlier))
    elif named and turn.is_answered and not turn.message.other_files:
        answers_which = changes.was_open == PHOTO and bool(driver.unfiled_photos)
        if len(named) > 1 and len(earlier) > 1:  # they count from the first, which may be filed already
            _file(turn, changes, earlier if len(named) >= len(earlier) - 1 else driver.unfiled_photos or earlier, named)
        elif answers_which:
            _file(turn, changes, driver.unfiled_photos, named)
        elif not subjects[0].coming and (earlier or any(r.response == "utter_photo_filed" for r in turn.last_replies)):
            _file(turn, changes, driver.photos[-1:], named[:1])
        else:
            changes.photo_awaited = named[0]
    elif changes.asked == changes.was_open == PHOTO and not turn.message.all(Question):
        changes.photos = "left unfiled"
        turn.open(None)


def _file(turn: Turn, changes: Changes, photos: list[Photo], steps: list[Step]) -> None:
    """One step takes all the photos, and several take one each. Any that are left are asked about."""
    denied = {fact.step for fact in turn.message.all(StepAnswer) if fact.value == "no"}
    for photo, step in zip(photos, steps * len(photos) if len(steps) == 1 else steps, strict=False):
        turn.driver.refile(photo, step.id, turn.time)
        changes.filed += [] if step in changes.filed else [step]
    for step in changes.filed:
        if not turn.driver.is_done(step) and step.id not in denied:  # as with a screenshot of an error
            turn.record(step, "yes", BY_PHOTO)
    if turn.is_answered and any(photo.step is None for photo in photos):
        changes.photos = "unknown"
        turn.open(PHOTO)
    elif turn.driver.open_question == PHOTO:
        turn.open(None)


def _unnamed(turn: Turn, changes: Changes, new: list[Photo], earlier: list[Photo]) -> list[Step]:
    """The document that was asked for, unless the photo could as well be for the one before."""
    driver, asked = turn.driver, turn.step(changes.asked)
    owed = [step for step in turn.steps if step.kind == "document" and driver.state(step) in ("no", "rejected")]
    last_said = {reply.response for reply in turn.last_replies}
    if asked and "utter_send_photo" in last_said:
        return [asked]
    if len(new) > 1 or (earlier and last_said & {"utter_photo_filed", "utter_which_photo"}):
        return []
    # "Not yet" brings help with that document and then the next question, and a photo could be for either.
    fitting = {asked, *(step for step in owed if step.id in driver.just_declined)} if asked else set(owed)
    is_plain = len(fitting) == 1 and (asked or changes.asked is None)
    return [step for step in fitting if step.kind == "document"] if is_plain else []
