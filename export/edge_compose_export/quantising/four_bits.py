"""Rounding one matrix to four bits, so that each error is made up for by the weights after it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import GROUP, PANEL, Floats

BLOCK = 32  # inputs that share a multiplier; see native/engine/kernels/kernels.h
ZERO = 8  # the nibble that stands for 0
# The nibbles, less ZERO, on which a block's largest weight is tried. Beyond -8 or 7 it is clipped.
_PEAKS = np.array([-9.2, -8.7, -8.3, -8, -7.7, -7.4, -7.1, -6.7, 6.6, 7, 7.4, 7.9], np.float32)
_HEADROOM = 1.5  # making up for errors can take a weight past the largest of its row


@dataclass(frozen=True)
class FourBits:
    """A weight is (its nibble - ZERO) x its block's multiplier x its row's scale."""

    pairs: NDArray[np.uint8]  # [row, block, byte]; the even input is the low nibble
    multipliers: NDArray[np.int8]  # [row, block]
    scales: Floats
    inputs: int  # the blocks are padded to whole panels

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.scales), self.inputs

    def restored(self) -> Floats:
        levels = np.stack([self.pairs & 15, self.pairs >> 4], axis=-1).astype(np.float32) - ZERO
        steps = self.multipliers * self.scales[:, None]
        return (levels * steps[:, :, None, None]).reshape(len(steps), -1)[:, : self.inputs]

    def panels(self) -> NDArray[np.int8]:
        """[panel, block, line, byte]: a line of multipliers, and then the block's nibbles."""
        padding, blocks = (0, -len(self.scales) % PANEL), self.multipliers.shape[1]
        multipliers = np.pad(self.multipliers, [padding, (0, 0)]).reshape(-1, PANEL, blocks, 1)
        pairs = np.pad(self.pairs.view(np.int8), [padding, (0, 0), (0, 0)])
        groups = pairs.reshape(len(multipliers), PANEL, blocks, -1, GROUP).transpose(0, 2, 3, 1, 4)
        lines = groups.reshape(len(multipliers), blocks, -1, PANEL)
        return np.concatenate([multipliers.transpose(0, 2, 3, 1), lines], axis=2)

    def panel_scales(self) -> Floats:
        return np.pad(self.scales, (0, -len(self.scales) % PANEL))


def round_to_four_bits(matrix: Floats, sample: Floats) -> FourBits:
    """Keeps the error small on inputs like those of `sample`, as GPTQ does."""
    outputs, inputs = matrix.shape
    padding = 0, -inputs % PANEL
    weights = np.pad(np.ascontiguousarray(matrix.T), [padding, (0, 0)])
    feedback, costs = _factored(sample.reshape(-1, inputs), padding)
    most = largest_multiplier(len(weights))
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-20) * np.float32(_HEADROOM / ZERO / most)

    weights /= scales
    errors = np.empty_like(weights)
    levels = np.empty(weights.shape, np.int8)
    multipliers = np.empty((len(weights) // BLOCK, outputs), np.int8)
    for number in range(len(multipliers)):
        before, block = slice(number * BLOCK), slice(number * BLOCK, (number + 1) * BLOCK)
        carried = feedback[block, before] @ errors[before]
        multipliers[number], levels[block] = _round_block(
            weights[block], carried, feedback[block, block], costs[block], most
        )
        errors[block] = weights[block] - levels[block] * multipliers[number].astype(np.float32)
    nibbles = (levels.T + ZERO).astype(np.uint8).reshape(outputs, -1, BLOCK)
    pairs = (nibbles[..., ::2] | nibbles[..., 1::2] << 4).astype(np.uint8)
    return FourBits(pairs, multipliers.T, scales, inputs)


def largest_multiplier(depth: int) -> int:
    """With which no sum of `depth` products overflows 32 bits."""
    return min(127, (2**31 - 1) // (127 * ZERO * depth))


def _factored(sample: Floats, padding: tuple[int, int]) -> tuple[Floats, Floats]:
    """How much of each earlier input's error an input takes on, and what its own error costs."""
    moments = np.pad(sample.T @ sample, padding)
    powers = np.diag(moments).astype(np.float64)
    # The fewer rows there are for each input, the less their correlations can be trusted.
    damping = sample.shape[1] / len(sample)
    damped = moments + np.diag(damping * powers + 1e-4 * powers.mean() + 1e-30)
    upper = np.linalg.cholesky(damped[::-1, ::-1])[::-1, ::-1]
    roots = np.diag(upper)
    feedback = np.ascontiguousarray((upper / roots).T, np.float32)
    return feedback, np.square(roots / roots.max()).astype(np.float32)


def _round_block(
    weights: Floats, carried: Floats, feedback: Floats, costs: Floats, most: int
) -> tuple[Floats, Floats]:
    """Rounds [input, row] under several multipliers at once. Returns each row's best result."""
    wanted, rows = weights + carried, np.arange(weights.shape[1])
    tried = wanted[np.abs(wanted).argmax(axis=0), rows] / _PEAKS[:, None]
    tried = np.copysign(np.clip(np.rint(np.abs(tried)), 1, most), tried)
    levels, errors = np.empty((2, BLOCK, *tried.shape), np.float32)
    loss = np.zeros_like(tried)
    for at in range(BLOCK):
        target = (feedback[at, :at] @ errors.reshape(BLOCK, -1)[:at]).reshape(tried.shape)
        target += wanted[at]
        np.clip(np.rint(target / tried), -ZERO, 15 - ZERO, out=levels[at])
        rounded = levels[at] * tried
        np.subtract(weights[at], rounded, out=errors[at])
        loss += costs[at] * np.square(target - rounded)
    best = loss.argmin(axis=0)
    return tried[best, rows], levels[:, best, rows]
