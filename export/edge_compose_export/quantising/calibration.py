"""Activation statistics, from mail that the model writes itself. No user's data is needed."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edge_compose.shared.progress import Progress

from ..arrays import Floats, Tokens
from ..models.llama import Llama
from ..models.reference import Reference

STEPS = 96
TEMPERATURE = 0.9


@dataclass(frozen=True)
class Calibration:
    peaks: dict[tuple[int, str], Floats]  # each input channel's largest magnitude, by matrix
    text: Tokens  # [mail, token], without the first token
    hidden: Floats  # a sample of the rows that the head multiplies
    first_kv: Floats  # [layer, key or value, kv head, head size]


class _Reading:
    def __init__(self, model: Llama, first_token: int, batch: int, length: int) -> None:
        self._reference = Reference(model, batch, length + 1)
        # The first token's huge activations stay out of the statistics: its K/V is stored instead.
        self._reference.read(np.full((batch, 1), first_token))
        self._peaks: dict[tuple[int, str], Floats] = defaultdict(lambda: np.zeros(1, np.float32))

    def read(self, tokens: Tokens) -> Floats:
        return self._reference.read(tokens, self._observe)

    def result(self, text: Tokens, hidden: Floats) -> Calibration:
        return Calibration(dict(self._peaks), text, hidden, self._reference.first_kv())

    def _observe(self, layer: int, matrix: str, inputs: Floats) -> None:
        peaks = np.abs(inputs).max(axis=0)
        self._peaks[layer, matrix] = np.maximum(self._peaks[layer, matrix], peaks)


def calibrate(
    model: Llama,
    first_token: int,
    openings: list[list[int]],
    progress: Progress,
    steps: int = STEPS,
) -> Calibration:
    reading = _Reading(model, first_token, len(openings), steps)
    return reading.result(
        *write_mail(reading.read, model.head, first_token, openings, progress, steps)
    )


def calibrate_on(model: Llama, first_token: int, text: Tokens) -> Calibration:
    reading = _Reading(model, first_token, *text.shape)
    return reading.result(text, reading.read(text))


def write_mail(
    read: Callable[[Tokens], Floats],
    head: Floats,
    banned: int,
    openings: list[list[int]],
    progress: Progress,
    steps: int = STEPS,
) -> tuple[Tokens, Floats]:
    """Continue each opening by seeded sampling. Returns the text and its hidden states."""
    random = np.random.default_rng(0)
    text: list[Tokens] = []
    hidden: list[Floats] = []
    for step in progress.track("Calibrating", range(steps)):
        tokens = np.array([opening[min(step, len(opening) - 1)] for opening in openings])
        free = [row for row, opening in enumerate(openings) if step >= len(opening)]
        if free:
            tokens[free] = _sample(hidden[-1][free] @ head.T, banned, random)
        text.append(tokens)
        hidden.append(read(tokens[:, None]))
    return np.stack(text, axis=1), np.concatenate(hidden)


def _sample(logits: Floats, banned: int, random: np.random.Generator) -> Tokens:
    logits[:, banned] = -np.inf
    totals = np.exp((logits - logits.max(axis=1, keepdims=True)) / TEMPERATURE).cumsum(axis=1)
    chosen: Tokens = (totals < totals[:, -1:] * random.random((len(totals), 1))).sum(axis=1)
    return chosen
