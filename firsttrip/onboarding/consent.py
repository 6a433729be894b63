"""Consent to a background check is never inferred: it is these words, and nothing that qualifies them."""

import re
from collections.abc import Sequence
from datetime import datetime

from firsttrip.intents.clauses import Clause
from firsttrip.onboarding.record import Answer, Driver
from firsttrip.onboarding.settings import Settings
from firsttrip.onboarding.turn import Turn
from firsttrip.yesno.plain import plain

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
    explicit, state = is_explicit_consent(turn.heard.clauses), turn.driver.state(step)
    stated = plain(turn.heard.told)
    if explicit and turn.open_step == step:
        turn.record(step, "yes", f"{turn.wording('disclosure')} {turn.wording(f'ask_{step.id}')}")
        turn.say("noted_consent")
        turn.open(None)
        return True
    if withdrawal := _WITHDRAWS.search(stated):
        return state == "yes" and (turn.reopen(step) if _is_doubtful(withdrawal) else turn.settle(step, "no"))
    wants_to = explicit or bool(_MENTIONS.search(stated))
    return wants_to and state == "no" and turn.open_step != step and turn.reopen(step)


def withdraw_silently(driver: Driver, settings: Settings, text: str, time: datetime) -> None:
    """For a driver who cannot be answered. A withdrawal in doubt leaves consent to be asked for again."""
    for step in settings.steps:
        if step.kind == "consent" and driver.state(step) == "yes" and (withdrawal := _WITHDRAWS.search(plain(text))):
            driver.answers.append(Answer(step.id, None if _is_doubtful(withdrawal) else "no", time, text=text))


def _is_doubtful(withdrawal: re.Match[str]) -> bool:
    return bool(re.search(r"\b(?:not|dont|never|if)\b", withdrawal.string[: withdrawal.start()]))


def is_explicit_consent(clauses: Sequence[Clause]) -> bool:
    """A question may follow, as in "I agree. How long does it take?", unless it makes the consent conditional."""
    statements = " ".join(clause.text for clause in clauses if not clause.asks)
    questions = plain(" ".join(clause.text for clause in clauses if clause.asks))
    return "?" not in statements and bool(_STATEMENT.fullmatch(plain(statements))) and not _QUALIFIES.search(questions)
