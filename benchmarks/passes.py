"""One pass with its head on each executor, against the time that reading its weights takes.

A pass must read every weight once, so that time is its floor. All three take turns, on one thread.
"""

import argparse
import functools
import statistics
from collections.abc import Callable
from pathlib import Path

import numpy as np

import edge_compose
from edge_compose import _native, _runtime
from edge_compose._bench import CONTEXT_TOKENS, SAMPLE_BODY, median_ms

ROUNDS = 200
FLOOR = "Reading the weights"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    bundle = parser.parse_args().bundle or edge_compose.prepare()
    weights = np.fromfile(bundle / "weights.bin", np.uint8)
    works: dict[str, Callable[[], object]] = {FLOOR: weights.max}
    for executor in ("onnxruntime", "builtin"):
        model = _runtime.open_model(bundle, threads=1, device="cpu", executor=executor)
        *context, token = model.encode(SAMPLE_BODY * 2)[: CONTEXT_TOKENS + 1]
        model.hidden_states(context, past=0)
        works[executor] = functools.partial(one_pass, model, token)
    rounds = [{name: median_ms(work, 1) for name, work in works.items()} for _ in range(ROUNDS)]
    print(f"| {weights.size / 1e6:.0f} MB of weights | ms | Ratio |\n|---|--:|--:|")
    for name in works:
        taken = statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times[name] / times[FLOOR] for times in rounds)
        print(f"| {name} | {taken:.2f} | {ratio:.2f}x |")


def one_pass(model: _native.Model, token: int) -> None:
    model.scores(model.hidden_states([token], past=CONTEXT_TOKENS)[-1])


if __name__ == "__main__":
    main()
