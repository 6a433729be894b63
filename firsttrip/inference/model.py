"""A saved transformer, run by ONNX Runtime without TensorFlow."""

import ctypes
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from firsttrip.errors import InputError
from firsttrip.inference import tokens
from firsttrip.inference.shape import Shape

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def open_session(path: Path) -> "InferenceSession":
    import onnxruntime  # only now, since several of the servers run no model

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # it would keep the memory of the longest text for good
    options.intra_op_num_threads = 1  # one short text gains little from more, and several processes share the cores
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # loading leaves a freed copy of the weights behind
        trim(0)
    return session


@lru_cache(8)
def _shared_session(path: Path, changed_at: int) -> "InferenceSession":
    """Several of a pipeline's components use one model."""
    return open_session(path)


@lru_cache(4)  # two of a pipeline's components read the same pair
def run_once(session: "InferenceSession", inputs: tuple[tuple[str, tuple[int, ...]], ...]) -> np.ndarray:
    return session.run(None, {name: np.array([row], np.int32) for name, row in inputs})[0][0]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


class ServedModel:
    def __init__(self, folder: Path, labels: tuple[str, ...] = ()) -> None:
        self.shape = Shape.load(folder)
        if self.shape.labels != labels:
            raise InputError(
                f"{folder} holds another kind of model: its labels are {list(self.shape.labels)}. "
                "Name a model that was trained for this task."
            )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._session = _shared_session((path := folder / "model.onnx").resolve(), path.stat().st_mtime_ns)
        self._inputs = [value.name for value in self._session.get_inputs()]

    def output(self, text: tokens.Text) -> np.ndarray:
        batch = tokens.encode(self.tokenizer, [text], self.shape.max_tokens)
        return run_once(self._session, tuple((name, tuple(batch[name][0].tolist())) for name in self._inputs))

    def run_ids(self, ids: Sequence[int]) -> np.ndarray:
        """For a row that the caller has put together."""
        row = np.array([ids], np.int32)
        batch = {"ids": row, "mask": np.ones_like(row), "segments": np.zeros_like(row)}
        return self._session.run(None, {name: batch[name] for name in self._inputs})[0][0]

    def outputs(self, texts: Sequence[tokens.Text]) -> np.ndarray:
        return np.array([self.output(text) for text in texts])

    def probabilities(self, text: tokens.Text) -> dict[str, float]:
        values = softmax(self.output(text).astype(np.float64) / self.shape.temperature)
        return dict(zip(self.shape.labels, values.tolist(), strict=True))

    def is_cut(self, text: tokens.Text) -> bool:
        return tokens.is_cut(self.tokenizer, text, self.shape.max_tokens)
