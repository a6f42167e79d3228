"""Timings of this machine that need no data."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from . import _runtime

CONTEXT_TOKENS = 128

# Written for this project. Nobody in it exists.
SAMPLE_CONTEXT = {
    "subject": "Re: Planning meeting",
    "to": "Noor",
    "previous": (
        "The room we had booked for the planning meeting is being painted next week, so we need "
        "another day or another place. Could you ask your team what suits them? I would also like "
        "to go through the budget before we meet, if you have the latest numbers."
    ),
}
SAMPLE_BODY = (
    "Hi Noor,\n\nThanks for letting me know. I spoke to the team this morning, and Thursday "
    "afternoon works best for most of us. We could use the small room on the second floor if "
    "nothing else is available.\n\nI have attached the latest version of the budget. Please take a "
    "look and let me know if you have any questions.\n\nBest regards,\nSam"
)


def median_ms(work: Callable[[], object], times: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    return statistics.median(once() for _ in range(times))


def bare_times(bundle: Path, threads: int) -> dict[str, float]:
    """Reading 128 tokens, and one more token after them. Each includes one run of the head."""
    model = _runtime.open_model(bundle, threads=threads)
    tokens = model.encode(SAMPLE_BODY * 2)[: CONTEXT_TOKENS + 1]

    def read(begin: int, end: int) -> None:
        model.scores(model.hidden_states(tokens[begin:end], past=begin)[-1])

    return {
        "context_ms": median_ms(lambda: read(0, CONTEXT_TOKENS), 5),
        "pass_ms": median_ms(lambda: read(CONTEXT_TOKENS, CONTEXT_TOKENS + 1), 41),
    }
