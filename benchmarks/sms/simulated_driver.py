"""A simulated driver, who reads each text and remembers what they meant by each reply."""

import random
import threading
import time
from dataclasses import dataclass, field
from functools import partial

from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import Message, StandIn

# How each step's question ends.
_ENDINGS = {
    "years old?": "age",
    "at least 1 year?": "experience",
    "to decline.": "consent",
    "your driver's license?": "license",
    "vehicle registration?": "registration",
    "proof of insurance?": "insurance",
    "its inspection?": "inspection",
    "profile photo?": "profile_photo",
    "city test?": "city_test",
    "or Denver?": "city",
}
_YES = {
    "city": ["austin", "Denver", "chicago"],
    "age": ["im 34", "yes", "just turned 40"],
    "experience": ["10 years", "yep", "since i was 16"],
    "consent": ["I agree"],
}
_DONE, _NOT_DONE = ["yes", "did that yesterday", "yep all done"], ["not yet", "will do it tomorrow"]
_PATIENCE = 600  # seconds
_MOST_TEXTS = 40


@dataclass
class SimulatedDriver:
    twilio: StandIn
    phone: str
    chance: random.Random
    meant: list[tuple[str, str]] = field(default_factory=list)
    acknowledgements: list[float] = field(default_factory=list)
    unreachable: int = 0
    repeated: int = 0
    opt_out: Message | None = None
    stuck: bool = False

    def run(self) -> None:
        """Go through onboarding. One in ten opts out part of the way, and some follow an answer with a second yes."""
        leaves_after = self.chance.randint(3, 9) if self.chance.random() < 0.1 else None
        self._text("hi")
        read, answered = 0, []
        while read < _MOST_TEXTS:
            try:
                reply, read = wait_for(partial(self._unread, read), _PATIENCE, 0.5)[0], read + 1
            except TimeoutError:
                self.stuck = True
                return
            step = next((step for end, step in _ENDINGS.items() if reply["body"].endswith(end)), None)
            if not step and "experience" in answered and "consent" not in answered:
                continue  # the disclosure and its question are still to come
            if not step:
                return
            time.sleep(self.chance.uniform(1.5, 3))
            self._answer(step)
            answered.append(step)
            if len(answered) == leaves_after:  # while the reply to that answer is on its way
                self.opt_out = self._text(self.chance.choice(["STOP", "please stop texting me"]))
                return

    def _unread(self, read: int) -> list[Message]:
        return self.twilio.sent_to(self.phone)[read:]

    def _answer(self, step: str) -> None:
        done = step in _YES or self.chance.random() < 0.85
        if step != "city":
            self.meant.append((step, "yes" if done else "no"))
        texts = [self.chance.choice(_YES.get(step) or (_DONE if done else _NOT_DONE))]
        if done and step not in _YES and self.chance.random() < 0.2:
            texts.append("yes")
        # Both reach Twilio before the next question exists.
        messages = [self.twilio.receive(self.phone, text) for text in texts]
        threads = [threading.Thread(target=self._deliver, args=[message]) for message in messages]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _text(self, body: str) -> Message:
        self._deliver(message := self.twilio.receive(self.phone, body))
        return message

    def _deliver(self, message: Message) -> None:
        for repeat in range(2 if self.chance.random() < 0.1 else 1):
            started = time.time()
            status = self.twilio.deliver(message)
            self.repeated += repeat
            if status == 200:
                self.acknowledgements.append(time.time() - started)
                message.setdefault("acknowledged", time.time())
            else:
                self.unreachable += 1
