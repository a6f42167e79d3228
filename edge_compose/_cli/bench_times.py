"""Timings of this machine that need no data."""

import functools
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from .._api.composer import Composer
from .._api.field import ContextOptions
from ..evaluation.typist import type_mail
from ..shared import native, runtime
from ..shared.native import default_threads
from ..shared.progress import Progress

CONTEXT_TOKENS = 128
PACE_MS = 120

LABELS = {
    "provider": "Provider",
    "kernels": "Kernels",
    "threads": "Threads",
    "load_ms": "Loading the bundle, ms",
    "context_ms": f"Reading {CONTEXT_TOKENS} tokens, ms",
    "pass_ms": "One pass, ms",
    **{
        f"{power}_{name}": f"{title}: {label}"
        for power, title in (("balanced", f"A key every {PACE_MS} ms"), ("saver", "Saver"))
        for name, label in (
            ("first_ms", "first answer, ms"),
            ("p50_ms", "median, ms"),
            ("p90_ms", "p90, ms"),
            ("p99_ms", "p99, ms"),
            ("cpu_ms", "CPU per key, ms"),
            ("passes", "passes per key"),
        )
    },
}

# Written for this project. Nobody in it exists.
SAMPLE_CONTEXT: ContextOptions = {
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


def bare_times(bundle: Path, threads: int, device: str = "cpu") -> dict[str, float]:
    """Reading 128 tokens, and one more token after them. Each includes one run of the head."""
    model = runtime.open_model(bundle, threads=threads, device=device)
    tokens = model.encode(SAMPLE_BODY * 2)[: CONTEXT_TOKENS + 1]

    def read(begin: int, end: int) -> None:
        model.scores(model.hidden_states(tokens[begin:end], past=begin)[-1])

    return {
        "context_ms": median_ms(lambda: read(0, CONTEXT_TOKENS), 5),
        "pass_ms": median_ms(lambda: read(CONTEXT_TOKENS, CONTEXT_TOKENS + 1), 41),
    }


def measure(
    bundle: Path, device: str, threads: int | None, progress: Progress
) -> dict[str, object]:
    """It takes about 40 seconds, most of it typing at a person's pace."""
    threads = default_threads() if threads is None else threads
    open_composer = functools.partial(Composer, bundle, device=device, threads=threads)
    with open_composer() as composer:
        provider = composer.device.provider
    figures: dict[str, object] = {
        "provider": provider,
        "kernels": native.kernel_names()[-1],
        "threads": threads,
        "load_ms": median_ms(lambda: open_composer().close(), 3),
        **bare_times(bundle, threads, device.lower()),
    }
    with open_composer() as composer:
        for pace_ms in progress.track("Typing", (PACE_MS, 0)):
            composer.power = "balanced" if pace_ms else "saver"
            figures |= {f"{composer.power}_{k}": v for k, v in _type(composer, pace_ms).items()}
    return figures


def _type(composer: Composer, pace_ms: float) -> dict[str, float]:
    cpu_before = time.process_time()
    with composer.draft(**SAMPLE_CONTEXT) as draft:
        first, *others = latencies = type_mail(draft, SAMPLE_BODY, pace_ms).latencies_ms
        passes = draft.stats.passes
    percentiles = statistics.quantiles(others, n=100, method="inclusive")
    return {
        "first_ms": first,
        **{f"p{rank}_ms": percentiles[rank - 1] for rank in (50, 90, 99)},
        "cpu_ms": (time.process_time() - cpu_before) * 1e3 / len(latencies),
        "passes": passes / len(latencies),
    }
