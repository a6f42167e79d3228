"""Passes against the limits of one thread of this x86 processor. It needs a C++ compiler.

A pass must read every weight once, so the quickest reading of them is its floor. Both are timed
after a writer's pause, which leaves the caches cold. A context must be multiplied by every weight,
so the processor's peak of byte products is its floor.
With `--against`, another bundle takes turns with this one instead.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import edge_compose
from edge_compose._cli.bench_times import PACE_MS, SAMPLE_BODY
from edge_compose.shared import native, runtime

ROUNDS = 25
CONTEXT_TOKENS = 200
CONTEXT_ROWS = 72  # the most that a composer puts in a pass
FULL_ROWS = 6  # of a pass with its spare rows filled
PLACES = (1, 2, 4, 8)

Work = Callable[[], object]


class Passes:
    """A model that has read a context."""

    def __init__(self, bundle: Path, kernels: str) -> None:
        self.model = runtime.open_model(bundle, device="cpu", executor="builtin", kernels=kernels)
        self.tokens = self.model.encode(SAMPLE_BODY * 4)
        self.read_context()

    def read_context(self) -> None:
        for past in range(0, CONTEXT_TOKENS, CONTEXT_ROWS):
            tokens = self.tokens[past : min(past + CONTEXT_ROWS, CONTEXT_TOKENS)]
            self.model.hidden_states(tokens, past)

    def run(self, rows: int) -> None:
        self.model.hidden_states(self.tokens[CONTEXT_TOKENS:][:rows], CONTEXT_TOKENS)

    def run_with_head(self) -> None:
        self.model.scores(self.model.hidden_states([self.tokens[CONTEXT_TOKENS]], CONTEXT_TOKENS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--against", type=Path, help="a bundle to compare with")
    names = native.kernel_names()[1:]
    parser.add_argument("--kernels", choices=names, default=names[-1], help="default: the fastest")
    arguments = parser.parse_args()
    bundle = arguments.bundle or edge_compose.prepare()
    passes = Passes(bundle, arguments.kernels)
    print(f"| With the {arguments.kernels} kernels | ms | Ratio |\n|---|--:|--:|")
    if arguments.against:
        other = Passes(arguments.against, arguments.kernels)
        label = f"A pass with its head, of {bundle}"
        compare(f"Of {arguments.against}", [other.run_with_head], {label: passes.run_with_head})
        return
    peaks = load_peaks()
    weights = np.memmap(bundle / "weights.bin", np.uint8, "r")
    read = partial(peaks.read_bytes, weights.ctypes, ctypes.c_size_t(weights.size))
    works: dict[str, Work] = {"A pass of 1 row": partial(passes.run, 1)}
    works[f"A pass of {FULL_ROWS} rows"] = partial(passes.run, FULL_ROWS)
    works["A pass of 1 row, with its head"] = passes.run_with_head
    readings: list[Work] = [partial(read, ctypes.c_size_t(places)) for places in PLACES]
    compare(f"Reading {weights.size / 1e6:.0f} MB of weights", readings, works)
    products = CONTEXT_TOKENS * count_weights(bundle)
    compare(
        f"{products / 1e9:.0f} billion products at the peak",
        [partial(peaks[arguments.kernels], ctypes.c_uint64(products))],
        {f"Reading a context of {CONTEXT_TOKENS} tokens": passes.read_context},
    )


def compare(title: str, floors: list[Work], works: dict[str, Work]) -> None:
    """All take turns. Ratios are to the quickest of the `floors`."""
    rounds = [[cold_ms(work) for work in (*floors, *works.values())] for _ in range(ROUNDS)]
    times = list(zip(*rounds, strict=True))
    floor = min(times[: len(floors)], key=statistics.median)
    print(f"| {title} | {statistics.median(floor):.2f} | |")
    for name, own in zip(works, times[len(floors) :], strict=True):
        ratio = statistics.median(a / b for a, b in zip(own, floor, strict=True))
        print(f"| {name} | {statistics.median(own):.2f} | {ratio:.2f}x |")


def cold_ms(work: Work) -> float:
    time.sleep(PACE_MS / 1e3)
    start = time.thread_time()
    work()
    return (time.thread_time() - start) * 1e3


def load_peaks() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("peaks.cpp"), Path(folder, "peaks.so")
        subprocess.run(["c++", "-O3", "-shared", "-fPIC", source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def count_weights(bundle: Path) -> int:
    """Those that a row is multiplied by."""
    manifest = json.loads((bundle / "manifest.json").read_text(encoding="utf-8"))
    weights_in_byte = {"int8": 1, "int4": 32 / 17}  # 32 nibbles share a multiplier
    return round(
        sum(
            manifest["tables"][factor["table"]]["count"] * weights_in_byte[factor["format"]]
            for layer in manifest["decoder"]["layers"]
            for matrix in ("qkv", "output", "gate_up", "down")
            for factor in layer[matrix]
        )
    )


if __name__ == "__main__":
    main()
