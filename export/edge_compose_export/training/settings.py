"""What a run is asked to do."""

import math
from dataclasses import dataclass

from edge_compose.shared.errors import InputError

_RANGES = {
    "minutes": (0.001, 1e6),
    "steps": (1, 10**9),
    "epochs": (1, 100),
    "rank": (1, 512),
    "learning_rate": (1e-8, 1),
    "batch_tokens": (16, 10**6),
    "anchor_every": (2, 10**6),
    "checkpoint_minutes": (0, 1e6),
    "seed": (0, 2**32),
    "threads": (1, 1024),
}


@dataclass(frozen=True)
class Settings:
    """The run ends with the first of `minutes`, `steps` and `epochs` to be used up."""

    minutes: float | None = None
    steps: int | None = None
    epochs: int = 1
    rank: int = 9
    learning_rate: float = 1e-3
    batch_tokens: int = 448
    anchor_every: int = 8  # 0 for no anchor steps
    checkpoint_minutes: float = 5
    seed: int = 0
    threads: int | None = None
    weights: tuple[float, ...] | None = None  # each mailbox's share of the steps

    def __post_init__(self) -> None:
        if not all(0 < weight < math.inf for weight in self.weights or ()):
            raise InputError("--weights must all be above 0. Leave a mailbox out to give it none.")
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is None or (name, value) == ("anchor_every", 0):
                continue
            if not least <= value <= most:
                raise InputError(
                    f"--{name.replace('_', '-')} is {value}. Give a number from {least:g} to "
                    f"{most:g}, or leave it out."
                )
