"""What each error in sending means, whose fault it is, and whether it passes."""

from dataclasses import dataclass
from typing import Literal

OPTED_OUT, WRONG_CREDENTIALS = "21610", "20003"
NO_CONNECTION, NO_ANSWER, OVER_THE_CAP, NOT_TEXTED = "no connection", "no answer", "daily cap", "not texted"  # our own


@dataclass(frozen=True)
class Failure:
    """A fault of the account hits every text. `remedy` is for whoever runs the service."""

    of: Literal["message", "recipient", "account"]
    passes: bool
    meaning: str
    remedy: str = ""


def _account(meaning: str, remedy: str) -> Failure:
    return Failure("account", True, meaning, remedy)


_CREDENTIALS = "Check TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN, any API key and the account's balance, then restart."
_SENDER = "Check TWILIO_NUMBER and TWILIO_MESSAGING_SERVICE_SID against Twilio's console."
_REGISTRATION = "Complete the sender's registration in Twilio's console."
_LIMIT = "Wait for the next day, or ask Twilio for a higher limit."
_FAILURES = {
    (NO_CONNECTION,): _account("Twilio cannot be reached.", "Check this machine's network, and Twilio's status page."),
    (WRONG_CREDENTIALS, "20008", "20404", "401", "403", "404"): _account(
        "Twilio refuses the credentials.", _CREDENTIALS
    ),
    (NO_ANSWER,): _account("Twilio keeps failing, or does not answer.", "Check Twilio's status page."),
    ("20005", "30002", "30037"): _account("The Twilio account is suspended.", "Check its balance, or ask Twilio."),
    ("21212", "21603", "21606", "21659", "21660"): _account("The account cannot send from this number.", _SENDER),
    ("21701", "21703", "21704", "21705"): _account("The Messaging Service is unknown, or has no number.", _SENDER),
    ("21608",): _account("A trial account can text only verified numbers.", "Upgrade the Twilio account."),
    ("21609",): _account("Twilio refuses the address for delivery reports.", "Check FIRSTTRIP_PUBLIC_URL."),
    ("21611", "30001", "30022"): _account("Twilio's queue for the sender is full.", "Lower sms.per_second."),
    ("30024", "30032", "30034", "30035"): _account("The sender is not registered with the carriers.", _REGISTRATION),
    ("30033",): _account("The carriers have suspended the sender's campaign.", "Ask Twilio why."),
    ("30023", "30027", "63038"): _account("The account has reached its daily limit.", _LIMIT),
    (OPTED_OUT,): Failure("recipient", False, "The driver has opted out."),
    ("21211", "21217", "21401", "30005"): Failure("recipient", False, "The number does not exist."),
    ("21612", "21614", "30006"): Failure("recipient", False, "The number cannot get texts. It may be a landline."),
    ("21408",): Failure("recipient", False, "The Twilio account may not text that country."),
    ("30004",): Failure("recipient", False, "The phone or its carrier blocks our texts."),
    (NOT_TEXTED,): Failure("recipient", False, "It is no phone number in a country that we text."),
    ("30003",): Failure("recipient", True, "The phone was off, or out of reach."),
    (OVER_THE_CAP,): Failure("recipient", True, "The number has had the most texts that we send in a day."),
    ("21617", "30019", "30044"): Failure("message", False, "The text is too long."),
    ("30007",): Failure("message", False, "The carrier took the text for spam."),
    ("30008", "30017", "30036"): Failure("message", True, "The carrier could not deliver it at the time."),
}
_BY_CODE = {code: failure for codes, failure in _FAILURES.items() for code in codes}


def of(code: str) -> Failure:
    unknown = "Twilio could not deliver it" + (
        f", for a reason that its console explains as {code}." if code.isdigit() else "."
    )
    return _BY_CODE.get(code) or Failure("message", True, unknown)
