"""Rate limits, by client."""

import time
from collections import OrderedDict

from sanic import Request

from firsttrip.errors import TooMany

_MOST_CLIENTS = 50_000


def address(request: Request) -> str:
    return request.remote_addr or request.ip


class Limit:
    """Each client may make `burst` calls at once, and `per_second` after that."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._spent: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, client: str, calls: int = 1) -> None:
        """With no calls, only check."""
        spent, then = self._spent.get(client, (0.0, 0.0))
        spent = max(spent - (time.monotonic() - then) * self._per_second, 0)
        if spent + 1 > self._burst:
            raise TooMany("Too many requests. Wait a moment and try again.")
        self._spent[client] = spent + calls, time.monotonic()
        self._spent.move_to_end(client)
        if len(self._spent) > _MOST_CLIENTS:
            self._spent.popitem(last=False)

    def refund(self, client: str) -> None:
        if client in self._spent:
            spent, then = self._spent[client]
            self._spent[client] = spent - 1, then
