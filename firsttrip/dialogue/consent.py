"""Consent to a background check is never inferred: it is these words, and nothing that qualifies them."""

import re
from collections.abc import Sequence

from firsttrip.clock import now
from firsttrip.dialogue.turn import Turn
from firsttrip.project.settings import Settings
from firsttrip.store import Connection
from firsttrip.store.drivers import changing
from firsttrip.store.record import Answer
from firsttrip.text.plain import plain
from firsttrip.understanding.clauses import Clause

_COURTESY = r"(?:yes|yeah|yep|yup|ok|okay|sure|fine|alright|hi|hello|hey|thanks|thank you|please|go ahead|sounds good)"
_STATEMENT = re.compile(
    rf"(?:{_COURTESY} )*(?:(?:i )?(?:do |hereby )?(?:agree|consent|authori[sz]e)|i give (?:you )?(?:my )?consent)"
    rf"(?: (?:to |with |for )?(?:it|that|this|(?:the|a|this) (?:background )?check))?(?: {_COURTESY})*"
)
_QUALIFIES = re.compile(r"\b(?:but|if|unless|only|long as|provided)\b")
_WITHDRAWS = re.compile(
    r"\b(?:(?:withdraw|revoke|take back|cancel)\w* (?:my |the )?(?:consent|authori[sz]ation|background check)"
    r"|(?:dont|do not|no longer) (?:consent|authori[sz]e|agree (?:anymore|to (?:the|a) (?:background )?check)))"
)
_MENTIONS = re.compile(r"\b(?:consent|authori[sz]e|agree to (?:the|a) (?:background )?check)")


def take_consent(turn: Turn) -> bool:
    """Consent that is given, withdrawn, or offered again after a no, which brings the disclosure first."""
    step = next((step for step in turn.steps if step.kind == "consent"), None)
    if not step or not turn.driver.city:
        return False
    explicit, state = is_explicit_consent(turn.message.clauses), turn.driver.state(step)
    stated = plain(turn.message.told)
    if explicit and turn.open_step == step:
        turn.record(step, "yes", f"{turn.wording('disclosure')} {turn.wording(f'ask_{step.id}')}")
        turn.say("noted_consent")
        turn.open(None)
        return True
    if withdrawal := _WITHDRAWS.search(stated):
        return state == "yes" and (turn.reopen(step) if _is_doubtful(withdrawal) else turn.settle(step, "no"))
    wants_to = explicit or bool(_MENTIONS.search(stated))
    return wants_to and state == "no" and turn.open_step != step and turn.reopen(step)


def heed_withdrawal(connection: Connection, settings: Settings, driver_id: str, text: str) -> None:
    """For a text that gets no onboarding turn. A withdrawal in doubt leaves consent to be asked for again."""
    with changing(connection, driver_id) as driver:
        for step in settings.steps:
            if step.kind == "consent" and driver.state(step) == "yes" and (found := _WITHDRAWS.search(plain(text))):
                driver.answers.append(Answer(step.id, None if _is_doubtful(found) else "no", now(), text=text))


def _is_doubtful(withdrawal: re.Match[str]) -> bool:
    return bool(re.search(r"\b(?:not|dont|never|if)\b", withdrawal.string[: withdrawal.start()]))


def is_explicit_consent(clauses: Sequence[Clause]) -> bool:
    """A question may follow, as in "I agree. How long does it take?", unless it makes the consent conditional."""
    statements = " ".join(clause.text for clause in clauses if not clause.asks)
    questions = plain(" ".join(clause.text for clause in clauses if clause.asks))
    return "?" not in statements and bool(_STATEMENT.fullmatch(plain(statements))) and not _QUALIFIES.search(questions)
