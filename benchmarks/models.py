"""The speed of the two served models, each beside its paper's model in TensorFlow, in one run.

python -m benchmarks.models
"""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from firsttrip.neural import encoder, loop
from firsttrip.neural.layers import Dropout
from firsttrip.neural.transformer import Transformer
from firsttrip.social import ReplyGenerator, wordings
from firsttrip.social.paper_model import PaperModel
from firsttrip.social.tagging import tokenise
from firsttrip.yesno import AnswerInterpreter
from firsttrip.yesno.pairs import LABELS, held_out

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
    weights = {name: tf.Variable(array) for name, array in roberta.weights.items()}
    signature = [dict.fromkeys(("ids", "segments", "mask"), tf.TensorSpec([None, None], tf.int32))]
    run = tf.function(
        lambda batch: encoder.output(roberta.shape, weights, batch, Dropout()), signature, autograph=False
    )
    compare(
        "One pair, against roberta-base",
        lambda pair: ours.interpret(*pair),
        lambda pair: run(loop.take(roberta.examples([pair]), np.arange(1)))[0].numpy(),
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
