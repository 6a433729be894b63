"""Signed tokens: a driver's identity on the chat page, the links that give one, and staff's login."""

from itsdangerous import BadSignature, TimestampSigner

from firsttrip.files.signing_key import signing_key


class Tokens:
    """A token signed for one `purpose` is worthless for another."""

    def __init__(self) -> None:
        self._key = signing_key()

    def sign(self, purpose: str, subject: str) -> str:
        return TimestampSigner(self._key, salt=purpose).sign(subject).decode()

    def subject(self, purpose: str, token: str, seconds: float | None = None) -> str | None:
        """None for a token that is forged, or older than `seconds`."""
        try:
            signer = TimestampSigner(self._key, salt=purpose)
            return signer.unsign(token.encode(errors="replace"), None if seconds is None else int(seconds)).decode()
        except BadSignature:
            return None

    def link(self, public_url: str, driver_id: str) -> str:
        """The token stands after the #, which browsers send to no server and so to no log."""
        return f"{public_url}/#link={self.sign('link', driver_id)}"
