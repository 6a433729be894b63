"""Train the reader of whole messages, starting from the answer interpreter."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorflow as tf

from firsttrip import paths
from firsttrip.inference.shape import Arrays, Shape
from firsttrip.training import loop, turns
from firsttrip.training.layers import Dropout, Tensors, dense
from firsttrip.training.learner import Learner, Objective
from firsttrip.training.network import DISTANCES, Network
from firsttrip.training.reader_data import Example, Sampler
from firsttrip.training.transformer import Transformer
from firsttrip.understanding.packing import ACTS, ANSWERS, LABELS, MARKS, TAGS, Packer, Word, columns, split_words

_MAX_TOKENS, _VOCABULARY, _FROZEN_LAYERS = 224, 32_000, 4
_MOST_STEPS = 11  # the open one, and the others
_WEIGHT_OF_ACTS = 2.0  # a message has one, and many steps and words
_UNKNOWN = -1
_RARE = -4.0  # the starting logit of what few messages say


class TokenLabeller(Transformer):
    def forward(self, network: Network, batch: Tensors, training: bool = False) -> Tensors:
        return {"output": dense(network.variables, "head", network.states(batch, training))}


def train(corpora: Path | None, output: Path, base: Path | None, epochs: float, rate: float, seed: int = 0) -> None:
    """`base` is a reader to go on from. The last epoch shows whole flows, as serving does."""
    sampler = Sampler(corpora, seed)
    model = TokenLabeller.restore(base) if base else _from_interpreter([turn.text for turn in sampler.written])
    shares = [*([epochs % 1] if epochs % 1 else []), *([1.0] * int(epochs))]
    drawn = [sampler.epoch(share, 0.6 if at == len(shares) else 0.15) for at, share in enumerate(shares, 1)]
    examples = _arrays([example for epoch in drawn for example in epoch], Packer(model.tokenizer, _MAX_TOKENS))
    rows = np.split(np.arange(len(examples["ids"])), np.cumsum([len(epoch) for epoch in drawn])[:-1])
    network = Network(model.config, model.weights)

    def loss(_: Tensors, batch: Tensors, __: Dropout) -> tf.Tensor:
        """Without dropout, which few epochs do not need and a CPU pays dearly for."""
        return _loss(model.forward(network, batch)["output"], batch)

    objective = Objective(loss, frozen=model.lower_weights(_FROZEN_LAYERS), boosts={"head.kernel": 10, "head.bias": 10})
    learner, schedule = Learner(objective, network.variables, examples), loop.Schedule(rows, rate, batch_size=24)
    weights = loop.fit(learner, examples, schedule, paths.home() / "checkpoints")
    replace(model, weights=weights, was_int8=False).save(output)


def _from_interpreter(texts: Sequence[str]) -> Transformer:
    """With its base's word table, which it never changed, cut anew to keep punctuation, and room for longer rows."""
    interpreter = Transformer.restore(paths.MODELS / "interpreter")
    read = [" ".join(word.read for word in split_words(text, turns.WRITTEN_ON)) for text in texts]
    base = Transformer.pretrained(interpreter.shape.base, layers=1).with_vocabulary_for(read, _VOCABULARY)
    config, further = deepcopy(interpreter.config), _MAX_TOKENS - interpreter.shape.max_tokens
    config.update({"vocab_size": _VOCABULARY, "max_relative_positions": _MAX_TOKENS})
    kernel = np.random.default_rng(0).normal(0, 0.01, (config.hidden_size, len(LABELS))).astype(np.float32)
    kernel[:, : len(ANSWERS)] = interpreter.weights["head.kernel"][:, [0, 1, 2, 2]]
    bias = np.array([_RARE if label.split("/")[1] in MARKS + ACTS else 0 for label in LABELS], np.float32)
    weights = interpreter.weights | {"head.kernel": kernel, "head.bias": bias}
    weights[DISTANCES] = np.pad(weights[DISTANCES], [(further, further), (0, 0)], "edge")
    weights[interpreter.word_table] = base.weights[base.word_table]
    return TokenLabeller(Shape(interpreter.shape.base, _MAX_TOKENS, LABELS), config, weights, base.tokenizer)


def _arrays(examples: Sequence[Example], packer: Packer) -> Arrays:
    """`groups` numbers each token: 1 for the first, which speaks for the open step, then the steps, and the message."""
    count = len(examples)
    arrays = {name: np.zeros((count, _MAX_TOKENS), np.int32) for name in ("ids", "mask", "groups", "tags")}
    answers = np.zeros((count, _MOST_STEPS, len(ANSWERS)), np.float32)
    marks, acts = (
        np.full(size, _UNKNOWN, np.float32) for size in ((count, _MOST_STEPS, len(MARKS)), (count, len(ACTS)))
    )
    for at, example in enumerate(examples):
        turn, facts = example.turn, example.turn.facts
        words = split_words(turn.text, example.context.today)
        row = packer.pack(words, example.context)
        arrays["ids"][at, : len(row.ids)], arrays["mask"][at, : len(row.ids)] = row.ids, 1
        arrays["groups"][at, row.message] = _MOST_STEPS + 1
        for group, (step, places) in enumerate([(turn.open, range(1)), *row.steps.items()][:_MOST_STEPS]):
            arrays["groups"][at, places] = group + 1
            answer = "yes" if step in turn.values else next((a for a in ANSWERS if f"{step}={a}" in facts), "none")
            answers[at, group, ANSWERS.index(answer)] = 1
            if example.whole:
                marks[at, group] = [f"{mark}:{step}" in facts for mark in MARKS]
                marks[at, group, 0] = _UNKNOWN if "about:?" in facts else marks[at, group, 0]
        if example.whole:
            acts[at] = [act in facts for act in ACTS]
            arrays["tags"][at, row.words] = [
                1 + TAGS.index(_tag(word, example.marks)) for word in words[: len(row.words)]
            ]
        elif not facts:
            acts[at, [ACTS.index(act) for act in ("opt_out", "withdraw", "foreign", "retract", "give_up")]] = 0
            arrays["tags"][at, row.words] = _UNKNOWN
    return arrays | {"answers": answers, "marks": marks, "acts": acts}


def _tag(word: Word, marks: Sequence[tuple[str, int, int]]) -> str:
    for kind, start, end in marks:
        if start <= word.start < end:
            return kind if kind != "q" else "question starts" if word.start == start else "question"
    return "none"


def _loss(logits: tf.Tensor, batch: Tensors) -> tf.Tensor:
    members = tf.one_hot(batch["groups"] - 1, _MOST_STEPS + 1, axis=1)
    pooled = members @ logits / tf.maximum(tf.reduce_sum(members, -1, keepdims=True), 1)
    steps = tf.concat([pooled[:, :1, columns("open")], pooled[:, 1:-1, columns("step")]], 1)
    answers = -tf.reduce_sum(batch["answers"] * tf.nn.log_softmax(steps[..., : len(ANSWERS)]))
    flags = _known_flags(batch["marks"], steps[..., len(ANSWERS) :])
    flags += _WEIGHT_OF_ACTS * _known_flags(batch["acts"], pooled[:, -1, columns("act")])
    odds = tf.nn.log_softmax(logits[..., columns("tag")])
    tags = -tf.reduce_sum(tf.one_hot(batch["tags"] - 1, len(TAGS)) * odds * [0.2, 0.5, 0.2, 1, 0.5, 1, 1])
    # Where the tags are unknown, a word is at least nobody's city, age or name.
    neither = tf.reduce_logsumexp(
        tf.gather(odds, [TAGS.index(t) for t in TAGS if t not in ("city", "age", "text")], axis=2), -1
    )
    tags -= 0.5 * tf.reduce_sum(tf.where(batch["tags"] < 0, neither, 0))
    return (answers + flags + tags) / tf.cast(tf.shape(logits)[0], tf.float32)


def _known_flags(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.where(targets >= 0, tf.nn.sigmoid_cross_entropy_with_logits(targets, logits), 0))
