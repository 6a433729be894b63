"""From TensorFlow functions of named weights to ONNX files, and from the files back to the weights."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from firsttrip.inference.shape import Arrays
from firsttrip.training.layers import Tensors

_WEIGHT_NAME = re.compile(
    r"[^:]*\b(?:kernel|bias|scale|gamma|beta|weight|embeddings|positions|segment_kinds|distances)"
)
_WORD_STEPS = 127
_KERNEL_STEPS = 63  # a full byte overflows in the integer products of processors without VNNI


def convert(
    function: Callable[[Tensors], Tensors], variables: Tensors, inputs: dict[str, tf.TensorSpec]
) -> onnx.ModelProto:
    """A float model whose initializers keep the variables' names, so that training can start again from the file."""
    signature = {name: tf.TensorSpec(spec.shape, spec.dtype, name) for name, spec in inputs.items()}
    traced = tf.function(function).get_concrete_function(signature)
    by_handle = {variable.handle.ref(): name for name, variable in variables.items()}
    captured = {f"{inner.op.name}:0": handle.ref() for handle, inner in traced.graph.captures}
    names = {tensor: by_handle[handle] for tensor, handle in captured.items() if handle in by_handle}
    frozen = convert_variables_to_constants_v2(traced)
    definition = frozen.graph.as_graph_def()
    for node in definition.node:  # the weights go in as inputs, or the converter would rename and fold them
        if f"{node.name}:0" in names:
            node.op = "Placeholder"
            node.attr["shape"].shape.CopyFrom(node.attr["value"].tensor.tensor_shape)
            del node.attr["value"]
    outputs = dict(zip((tensor.name for tensor in frozen.outputs), sorted(traced.structured_outputs), strict=True))
    given = {f"{name}:0": name for name in inputs}
    model, _ = tf2onnx.convert.from_graph_def(
        definition, "firsttrip", [*given, *names], [*outputs], 17, tensors_to_rename=given | names | outputs
    )
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    kept = [value for value in graph.input if value.name in used and value.name in inputs]
    del graph.input[:]
    graph.input.extend(kept)
    graph.initializer.extend(numpy_helper.from_array(w.numpy(), name) for name, w in variables.items() if name in used)
    return model


def save_int8(model: onnx.ModelProto, path: Path, words: str, was_int8: bool = False) -> None:
    """Write the model with its word embeddings and its layers' matrices as 8-bit integers.

    ONNX Runtime's own quantiser is faster to run, but moves the interpreter's probabilities 2.5 times as far, and
    costs it a point of dev accuracy.

    Weights that began as such integers are rounded at random. To the nearest, all that a short run of training
    changed by less than half a step would be undone.
    """
    graph, random = model.graph, np.random.default_rng(0) if was_int8 else None
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1].endswith("/kernel"):
            nodes += _integer_product(node.input[0], node.input[1], node.output[0])
            if node.input[1] in arrays:
                arrays |= _pack(node.input[1], arrays.pop(node.input[1]), 0, _KERNEL_STEPS, random)
        elif node.op_type == "Gather" and node.input[0] == words:
            arrays |= _pack(words, arrays.pop(words), 1, _WORD_STEPS, random)
            nodes += [
                helper.make_node("Gather", [f"{words}/values", node.input[1]], ["word_values"]),
                helper.make_node("Gather", [f"{words}/scales", node.input[1]], ["word_scales"]),
                helper.make_node("Cast", ["word_values"], ["word_steps"], to=onnx.TensorProto.FLOAT),
                helper.make_node("Mul", ["word_steps", "word_scales"], node.output),
            ]
        else:
            nodes.append(node)
    arrays |= {"activation_step": np.array(1 / 127, np.float32), "activation_zero": np.array(128, np.uint8)}
    initializers = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    small = helper.make_graph(nodes, "firsttrip", graph.input, graph.output, initializers)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(small, opset_imports=opsets, ir_version=model.ir_version), path)


def read_weights(path: Path) -> Arrays:
    """The named weights of a saved model, as floats."""
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    weights = {}
    for name, array in arrays.items():
        if name.endswith("/values"):
            name = name.removesuffix("/values")
            weights[name] = array * arrays[f"{name}/scales"]
        elif _WEIGHT_NAME.fullmatch(name):
            weights[name] = array.copy()
    return weights


def _integer_product(values: str, kernel: str, result: str) -> list[onnx.NodeProto]:
    """Each token is scaled alone: under one scale, DeBERTa's few huge activations flatten all the others."""
    size, peak, unit, whole, product = (f"{result}/{part}" for part in ("size", "peak", "unit", "whole", "product"))
    factors = [whole, f"{kernel}/values", "activation_step", f"{kernel}/scales", "activation_zero"]
    return [
        helper.make_node("Abs", [values], [size]),
        helper.make_node("ReduceMax", [size], [peak], axes=[-1]),
        helper.make_node("Div", [values, peak], [unit]),
        helper.make_node("QuantizeLinear", [unit, "activation_step", "activation_zero"], [whole]),
        helper.make_node("MatMulIntegerToFloat", factors, [product], domain="com.microsoft"),
        helper.make_node("Mul", [product, peak], [result]),
    ]


def _pack(name: str, matrix: np.ndarray, axis: int, steps: int, random: np.random.Generator | None) -> Arrays:
    scales = (np.maximum(np.abs(matrix).max(axis, keepdims=axis == 1), 1e-12) / steps).astype(np.float32)
    dither = random.uniform(-0.499, 0.499, matrix.shape) if random else 0
    return {f"{name}/values": np.round(matrix / scales + dither).astype(np.int8), f"{name}/scales": scales}
