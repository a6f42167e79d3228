"""The trigger as the manifest holds it. native/judge/policy/trigger.cpp evaluates it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Doubles = NDArray[np.float64]

LOG_ODDS = 1  # the feature that is the model's own opinion; feature 0 is the constant 1
NEURONS = 10
ITERATIONS = 300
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
        """Logistic regression with one hidden layer beside it, by L-BFGS."""
        mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
        mean[0], spread[0] = 0, 1
        direct, inner, gains = _minimise_loss(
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


def log_loss(
    log_odds: Doubles, is_right: NDArray[np.bool_], weights: Doubles
) -> tuple[float, Doubles]:
    """The weighted sum, and its gradient with respect to the log odds."""
    loss = weights @ (np.logaddexp(0, log_odds) - is_right * log_odds)
    return float(loss), weights * (sigmoid(log_odds) - is_right)


def _minimise_loss(
    inputs: Doubles, offsets: Doubles, is_right: NDArray[np.bool_], weights: Doubles
) -> list[Doubles]:
    """The direct weights, the hidden layer's, and its gains."""
    width = inputs.shape[1]

    def parts(values: Doubles) -> list[Doubles]:
        direct, inner, gains = np.split(values, [width, -NEURONS])
        return [direct, inner.reshape(NEURONS, width), gains]

    def loss_and_gradient(values: Doubles) -> tuple[float, Doubles]:
        direct, inner, gains = parts(values)
        hidden = np.tanh(inputs @ inner.T)
        loss, errors = log_loss(offsets + inputs @ direct + hidden @ gains, is_right, weights)
        of_inner = (errors[:, None] * gains * (1 - hidden**2)).T @ inputs
        gradient = np.concatenate([errors @ inputs, of_inner.ravel(), errors @ hidden])
        return loss + PRIOR / 2 * float(values @ values), gradient + PRIOR * values

    inner = np.random.default_rng(0).normal(0, 0.3, NEURONS * width)
    start = np.concatenate([np.zeros(width), inner, np.zeros(NEURONS)])
    options = {"maxiter": ITERATIONS}
    return parts(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x)
