"""The trigger as the manifest holds it. native/policy/trigger.cpp evaluates it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

LOG_ODDS = 1  # the feature that is the model's own opinion; feature 0 is the constant 1
UNITS = 10
STEPS = 1500
BATCH = 2048
# In examples. It pulls towards the model's own opinion, and so matters only where mail is scarce.
PRIOR = 15.0


@dataclass(frozen=True)
class Trigger:
    """With no weights, confidence is the model's probability."""

    threshold: float = 0.82
    last_chance: float = 0.8
    longer: float = 0.0
    reach: float = 0.0
    wrong_cost: float = 16.0
    direct: list[float] = field(default_factory=list)
    units: list[dict[str, Any]] = field(default_factory=list)

    def confidence(self, probability: Doubles, features: Doubles) -> Doubles:
        if not self.direct:
            return probability
        total = features @ self.direct
        for unit in self.units:
            total += unit["gain"] * np.tanh(features @ unit["weights"])
        return sigmoid(total)

    def fitted(self, features: Doubles, is_right: NDArray[np.bool_], weights: Doubles) -> "Trigger":
        """Logistic regression with one hidden layer beside it, by seeded Adam."""
        mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
        mean[0], spread[0] = 0, 1
        direct, inner, gains = _descend(
            (features - mean) / spread, features[:, LOG_ODDS], is_right, weights
        )

        def unscaled(scaled: Doubles) -> Doubles:
            plain: Doubles = scaled / spread
            plain[0] -= plain @ mean
            return plain

        direct = unscaled(direct)
        direct[LOG_ODDS] += 1
        units = [
            {"weights": unscaled(row).round(5).tolist(), "gain": round(float(gain), 5)}
            for row, gain in zip(inner, gains, strict=True)
        ]
        return replace(self, direct=direct.round(5).tolist(), units=units)


def lowered(threshold: float | Doubles, log_odds: Doubles) -> Doubles:
    result: Doubles = threshold / (threshold + (1 - threshold) * np.exp(log_odds))
    return result


def sigmoid(values: Doubles) -> Doubles:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _descend(
    inputs: Doubles, offsets: Doubles, is_right: NDArray[np.bool_], weights: Doubles
) -> list[Doubles]:
    random = np.random.default_rng(0)
    width = inputs.shape[1]
    values = [np.zeros(width), random.normal(0, 0.3, (UNITS, width)), np.zeros(UNITS)]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    mass = weights.sum()
    batches = random.choice(len(inputs), (STEPS, min(BATCH, len(inputs))), p=weights / mass)
    for step, batch in enumerate(batches):
        direct, inner, gains = values
        rows = inputs[batch]
        hidden = np.tanh(rows @ inner.T)
        errors = sigmoid(offsets[batch] + rows @ direct + hidden @ gains) - is_right[batch]
        errors /= len(batch)
        slopes = (
            errors @ rows,
            (errors[:, None] * gains * (1 - hidden**2)).T @ rows,
            errors @ hidden,
        )
        for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
            slope += PRIOR / mass * value
            mean += 0.1 * (slope - mean)
            square += max(0.01, 1 / (step + 1)) * (slope**2 - square)
            value -= 0.02 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-9)
    return values
