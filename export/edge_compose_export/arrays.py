"""Array types and the INT8 rounding that every table shares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Tokens = NDArray[np.int64]

PANEL = 64  # columns that a kernel multiplies at once; see native/engine/kernels/kernels.h
GROUP = 4  # bytes that one dot-product instruction takes from each column


@dataclass(frozen=True)
class Quantised:
    """A matrix with one scale for each row."""

    values: NDArray[np.int8]
    scales: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def restored(self) -> Floats:
        return self.values.astype(np.float32) * self.scales[:, None]

    def panels(self) -> NDArray[np.int8]:
        """Padded with zeros and laid out as [panel, group, row in panel, byte in group]."""
        padded = np.pad(self.values, [(0, -size % PANEL) for size in self.values.shape])
        blocks = padded.reshape(-1, PANEL, padded.shape[1] // GROUP, GROUP)
        return np.ascontiguousarray(blocks.transpose(0, 2, 1, 3))

    def panel_scales(self) -> Floats:
        return np.pad(self.scales, (0, -len(self.scales) % PANEL))


def quantise(matrix: Floats) -> Quantised:
    """Round to [-127, 127]. The kernels negate values, so -128 must not occur."""
    return _rounded(matrix, np.abs(matrix).max(axis=1))


def quantise_in_pairs(matrix: Floats) -> Quantised:
    """Also keeps the sum of columns 2i and 2i + 1 within 128, as the kernels need."""
    sums = np.add.reduceat(matrix, np.arange(0, matrix.shape[1], 2), axis=1)
    return _rounded(matrix, np.maximum(np.abs(matrix).max(axis=1), np.abs(sums).max(axis=1)))


def _rounded(matrix: Floats, peaks: Floats) -> Quantised:
    scales = (np.maximum(peaks, 1e-20) / 127).astype(np.float32)
    return Quantised(np.rint(matrix / scales[:, None]).astype(np.int8), scales)


def log_softmax(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
