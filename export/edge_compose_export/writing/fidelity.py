"""How far a bundle, run by the real runtime, is from the float32 model."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from edge_compose import _native
from edge_compose._errors import BundleError

from ..arrays import Floats, log_softmax

# Far looser than a sound export and far tighter than a broken one, whose KL is above 1.
MOST_KL = 0.1
MOST_PERPLEXITY_RATIO = 1.1


@dataclass(frozen=True)
class Fidelity:
    tokens: int
    float32_perplexity: float
    perplexity: float
    kl: float
    same_top_token: float

    def require_sound(self) -> None:
        ratio = self.perplexity / self.float32_perplexity
        if not (self.kl <= MOST_KL and ratio <= MOST_PERPLEXITY_RATIO):  # NaN fails too
            raise BundleError(
                f"The INT8 model is too far from float32 (KL {self.kl:.3g}, perplexity "
                f"{self.perplexity:.4g} against {self.float32_perplexity:.4g}), so no bundle was "
                "written. Choose another model."
            )


def compare(
    reference: Callable[[list[int]], Floats],
    runtime: _native.Model,
    texts: Iterable[tuple[list[int], list[int]]],
) -> Fidelity:
    """Score each text's body after its context, head included.

    `reference` gives the log probabilities after each token.
    """
    rows = []
    for context, body in texts:
        tokens, scored = (context + body)[:-1], slice(len(context) - 1, None)
        exact = reference(tokens)[scored]
        hidden = runtime.hidden_states(tokens)[scored]
        rounded = log_softmax(np.stack([runtime.logits(state) for state in hidden]))
        written = np.arange(len(body)), body
        divergence = (np.exp(exact) * (exact - rounded)).sum(axis=1)
        same_top = exact.argmax(axis=1) == rounded.argmax(axis=1)
        rows.append(np.stack([exact[written], rounded[written], divergence, same_top], axis=1))
    table = np.concatenate(rows)
    exact_mean, rounded_mean, kl, same = table.mean(axis=0, dtype=np.float64).tolist()
    return Fidelity(len(table), _perplexity(exact_mean), _perplexity(rounded_mean), kl, same)


def _perplexity(mean_log_probability: float) -> float:
    return math.exp(min(-mean_log_probability, 700))
