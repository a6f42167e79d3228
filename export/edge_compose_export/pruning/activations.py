"""Calibration text on its way through one layer, and the least squares that pruning rests on."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..models.decoder import Activations, attention_of, channels_of, run_layer
from ..models.llama import Layer, Llama, Shape
from ..models.reference import NumpyLayer, Reference, times

Doubles = NDArray[np.float64]

# Of each input's own power. The text has only some times more tokens than a matrix has inputs.
RIDGE = 0.05


# Streams are [text, token, hidden], and begin after the first token.
LayerActivations = Activations[Floats]


def with_first_kv(model: Llama, first_token: int) -> Llama:
    """The first token's keys and values, on which all attention leans, then survive pruning."""
    reference = Reference(model, 1, 1)
    reference.read(np.array([[first_token]]))
    pairs = zip(model.layers, reference.first_kv(), strict=True)
    return replace(model, layers=[replace(layer, first_kv=first) for layer, first in pairs])


def _reading(shape: Shape, layer: Layer, stream: Floats) -> NumpyLayer:
    texts, length, _ = stream.shape
    operations = NumpyLayer(shape, layer, texts, length + 1)
    operations.skip_first_token()
    return operations


def attend(shape: Shape, layer: Layer, stream: Floats) -> Floats:
    return attention_of(_reading(shape, layer, stream), stream)


def feed(shape: Shape, layer: Layer, middle: Floats) -> Floats:
    return channels_of(_reading(shape, layer, middle), middle)


def activations_of(shape: Shape, layer: Layer, stream: Floats) -> LayerActivations:
    return run_layer(_reading(shape, layer, stream), stream)


def relative(rows: Floats, stream: Floats) -> Floats:
    """One row for each token, as a share of its stream: that is what the next norm sees."""
    size = np.sqrt(np.mean(stream * stream, axis=-1, keepdims=True))
    shares: Floats = (rows / size).reshape(-1, rows.shape[-1])
    return shares


def power(rows: Floats) -> float:
    return float(np.square(rows).sum(dtype=np.float64) / len(rows))


def moments(rows: Floats) -> Doubles:
    """Second moments, with the ridge."""
    result: Doubles = (rows.T @ rows).astype(np.float64) / len(rows)
    powers = np.diag(result)
    result += np.diag(RIDGE * powers + 1e-6 * powers.mean() + 1e-30)
    return result


def refitted(matrix: Floats, inputs: Floats, wanted: Floats, stream: Floats) -> Floats:
    """The matrix, moved so that its product with `inputs` comes as near to `wanted` as it can."""
    rows, missing = relative(inputs, stream), relative(wanted - times(inputs, matrix), stream)
    change = np.linalg.solve(moments(rows), rows.T @ missing / len(rows))
    return matrix + change.T.astype(np.float32)


class Truncation:
    """A matrix at any rank, keeping the directions in which its outputs really vary."""

    def __init__(self, matrix: Floats, rows: Floats, *, evens_rows: bool) -> None:
        """`evens_rows` is for outputs that are not of one unit, like queries and values."""
        spread = matrix @ np.linalg.cholesky(moments(rows)).astype(np.float32)
        sizes = np.linalg.norm(spread, axis=1, keepdims=True) + np.float32(1e-20)
        self._sizes = sizes if evens_rows else np.ones_like(sizes)
        self._axes = np.linalg.svd(spread / self._sizes, full_matrices=False)[0]
        self._matrix = matrix

    def at(self, rank: int) -> Floats:
        axes = self._axes[:, :rank]
        matrix: Floats = self._sizes * (axes @ (axes.T @ (self._matrix / self._sizes)))
        return matrix


def truncation(layer: Layer, name: str, inputs: Floats, stream: Floats) -> Truncation:
    """`inputs` are those of the matrix; where they are normalised, they are their own `stream`."""
    return Truncation(getattr(layer, name), relative(inputs, stream), evens_rows=name == "qkv")
