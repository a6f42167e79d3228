"""Activation statistics, from mail that the model writes itself. No user's data is needed."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from edge_compose._progress import Progress

from .arrays import Floats, Tokens
from .llama import Llama
from .reference import Reference

STEPS = 96
TEMPERATURE = 0.9


@dataclass(frozen=True)
class Calibration:
    peaks: dict[tuple[int, str], Floats]  # each input channel's largest magnitude, by matrix
    hidden: Floats  # a sample of the rows that the head multiplies
    first_kv: Floats  # [layer, key or value, kv head, head size]


def calibrate(
    model: Llama, first_token: int, openings: list[list[int]], progress: Progress
) -> Calibration:
    """Continue each opening by seeded sampling."""
    reference = Reference(model, len(openings), STEPS + 1)
    # The first token's huge activations stay out of the statistics: its K/V is stored instead.
    reference.read(np.full((len(openings), 1), first_token))
    first_kv = np.stack([reference.keys[:, 0, :, 0], reference.values[:, 0, :, 0]], axis=1)

    peaks: dict[tuple[int, str], Floats] = defaultdict(lambda: np.zeros(1, np.float32))

    def observe(layer: int, matrix: str, inputs: Floats) -> None:
        peaks[layer, matrix] = np.maximum(peaks[layer, matrix], np.abs(inputs).max(axis=0))

    random = np.random.default_rng(0)
    hidden: list[Floats] = []
    for step in progress.track("Calibrating", range(STEPS)):
        tokens = np.array([opening[min(step, len(opening) - 1)] for opening in openings])
        free = [row for row, opening in enumerate(openings) if step >= len(opening)]
        if free:
            tokens[free] = _sample(hidden[-1][free] @ model.head.T, first_token, random)
        hidden.append(reference.read(tokens[:, None], observe))
    return Calibration(dict(peaks), np.concatenate(hidden), first_kv)


def _sample(logits: Floats, banned: int, random: np.random.Generator) -> Tokens:
    logits[:, banned] = -np.inf
    totals = np.exp((logits - logits.max(axis=1, keepdims=True)) / TEMPERATURE).cumsum(axis=1)
    chosen: Tokens = (totals < totals[:, -1:] * random.random((len(totals), 1))).sum(axis=1)
    return chosen
