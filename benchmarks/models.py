"""The speed of the two served models, each beside its paper's model in TensorFlow, in one run.

python -m benchmarks.models
"""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from firsttrip.social import ReplyGenerator
from firsttrip.social.tagging import tokenise
from firsttrip.training import loop, wordings
from firsttrip.training.network import Network
from firsttrip.training.pairs import LABELS, held_out
from firsttrip.training.paper_model import PaperModel
from firsttrip.training.transformer import INPUTS, Transformer
from firsttrip.yesno import AnswerInterpreter

_WARM_UP = 5


def compare(title: str, ours: Callable[[Any], object], peer: Callable[[Any], object], items: Sequence[Any]) -> None:
    """The two take turns on each item, so that they meet the same noise."""
    seconds: list[list[float]] = [[], []]
    for item in items:
        for times, run in zip(seconds, (ours, peer), strict=True):
            started = time.perf_counter()
            run(item)
            times.append(time.perf_counter() - started)
    mine, theirs = (1000 * statistics.median(times[_WARM_UP:]) for times in seconds)
    print(f"{title}: {mine:.1f} ms against {theirs:.1f} ms, a ratio of {mine / theirs:.2f}")


def interpreter() -> None:
    ours, roberta = AnswerInterpreter(), Transformer.pretrained("FacebookAI/roberta-base", LABELS)
    run = tf.function(partial(roberta.forward, Network(roberta.config, roberta.weights)), [INPUTS])
    compare(
        "One pair, against roberta-base",
        lambda pair: ours.interpret(*pair),
        lambda pair: run(loop.take(roberta.examples([pair]), np.arange(1)))["output"].numpy(),
        [(pair.question, pair.answer) for pair in held_out("dev")[:200]],
    )


def generator() -> None:
    """The paper's model is untrained, which does not change its time: it always decodes 30 tokens."""
    ours, plain = ReplyGenerator(), PaperModel.new([[str(word) for word in range(5000)]], is_social=False)
    compare(
        "One uncached reply, against a greedy decode of the paper's Lexical model",
        lambda item: ours.reply(" ".join(item.sentences), 0.9, 0.4, item.message),
        lambda item: plain.generate([tokenise(item.message)], np.zeros((1, 2))),
        wordings.written("dev.jsonl"),
    )


if __name__ == "__main__":
    interpreter()
    generator()
