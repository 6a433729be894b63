"""Simulated drivers, who go through a fixed opening and then send texts that nobody else does."""

import random
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

from benchmarks.peer.assistants import Assistant, Firsttrip
from firsttrip.sms import keywords
from firsttrip.training.pairs import written_for_training

AT_ONCE = 20

_OPENING = ["hi", "austin", "im 34", "10 years", "I agree"]
_TURNS_EACH = 20


class Workload:
    def __init__(self, assistant: Assistant) -> None:
        texts = sorted({pair.answer for pair in written_for_training()})
        random.Random(0).shuffle(texts)
        self.assistant, self._texts = assistant, iter(texts)
        self.replies: list[list[dict[str, Any]]] = []

    def conversation(self) -> Iterator[float]:
        """Takes a turn for each value, and gives its milliseconds."""
        sender = uuid.uuid4().hex
        for text in chain(_OPENING, self._texts):
            started = time.perf_counter()
            self.replies.append(self.assistant.say(sender, text))
            yield 1000 * (time.perf_counter() - started)

    def early_turns(self) -> list[float]:
        """Turns 6 to 10 of a new conversation. The opening repeats between drivers, so no latency is taken from it."""
        return list(islice(self.conversation(), len(_OPENING), 10))

    def crowd(self) -> float:
        """Turns a second."""
        started = time.monotonic()
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(lambda _: list(islice(self.conversation(), _TURNS_EACH)), range(AT_ONCE)))
        return AT_ONCE * _TURNS_EACH / (time.monotonic() - started)

    def crowd_by_sms(self) -> float:
        """Through the gateway and the stand-in for Twilio, in rounds in which every driver texts once."""
        assert isinstance(self.assistant, Firsttrip)
        ordinary = list(islice((text for text in self._texts if not keywords.meaning(text)), AT_ONCE * _TURNS_EACH))
        phones, started = [f"+1512555{2000 + number}" for number in range(AT_ONCE)], time.monotonic()
        for turn in range(_TURNS_EACH):
            texts = {phone: _OPENING[turn] if turn < len(_OPENING) else ordinary.pop() for phone in phones}
            self.assistant.exchange_texts(texts)
        return AT_ONCE * _TURNS_EACH / (time.monotonic() - started)
