"""A turn from top to bottom. NLU has understood the message: update the record, and respond."""

from functools import partial

from firsttrip.clock import now
from firsttrip.dialogue import standing
from firsttrip.dialogue.respond import respond
from firsttrip.dialogue.turn import PERSON, Turn
from firsttrip.dialogue.update import update
from firsttrip.experiments import assignment
from firsttrip.project.project import Project
from firsttrip.store import turns
from firsttrip.store.database import Store
from firsttrip.store.record import Driver, Photo
from firsttrip.understanding.message import Message
from firsttrip.yesno import AnswerInterpreter


class Conversation:
    def __init__(self, project: Project, store: Store, interpreter: AnswerInterpreter) -> None:
        self._project, self._store, self._interpreter = project, store, interpreter

    def take_turn(self, driver_id: str, message: Message) -> turns.Outcome:
        with self._store.transaction() as connection:
            return turns.take(connection, driver_id, message.id, message.text, partial(self._play, message))

    def _play(self, message: Message, driver: Driver) -> turns.Outcome:
        turn = Turn(self._project, self._interpreter, driver, message, now())
        if driver.handed_over:
            driver.photos += [Photo(url, turn.time) for url in message.photos]
        else:
            respond(turn, update(turn))
            driver.last_turn_at = turn.time
        if (stage := standing.stage(turn)) != driver.stage:
            driver.stage, driver.stage_since = stage, turn.time
        if turn.replies:
            assignment.join(driver, self._project.settings.experiment, turn.time)
        offer = turn.wording("offer_person") if driver.open_question == PERSON else None
        return turns.Outcome(
            replies=turn.replies,
            open_question=driver.open_question,
            question=turn.question_about(turn.open_step) if turn.open_step else offer,
            sombre=any(self._project.responses.news(reply.response) == "bad" for reply in turn.replies),
            awaits_driver=standing.awaits_driver(turn) and driver.person_requested_at != turn.time,
            handed_over=driver.handed_over,
            readings=turn.readings,
            **vars(assignment.treatment(driver, self._project.settings)),
        )
