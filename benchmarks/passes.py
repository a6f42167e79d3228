"""One pass with its head on each executor, against the time that reading its weights takes.

A pass must read every weight once, so that time is its floor. All three take turns, on one thread.
With `--against`, another bundle takes turns with this one instead, on the built-in executor.
"""

import argparse
import functools
import statistics
from collections.abc import Callable
from pathlib import Path

import numpy as np

import edge_compose
from edge_compose._cli.bench_times import CONTEXT_TOKENS, SAMPLE_BODY, median_ms
from edge_compose.shared import native, runtime

ROUNDS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--against", type=Path, help="a bundle to compare with")
    arguments = parser.parse_args()
    bundle = arguments.bundle or edge_compose.prepare()
    if arguments.against:
        works = {str(one): passes_of(one, "builtin") for one in (arguments.against, bundle)}
    else:
        weights = np.fromfile(bundle / "weights.bin", np.uint8)
        works = {f"Reading {weights.size / 1e6:.0f} MB of weights": weights.max}
        works |= {executor: passes_of(bundle, executor) for executor in ("onnxruntime", "builtin")}
    rounds = [[median_ms(work, 1) for work in works.values()] for _ in range(ROUNDS)]
    print("| | ms | Ratio |\n|---|--:|--:|")
    for place, name in enumerate(works):
        taken = statistics.median(times[place] for times in rounds)
        ratio = statistics.median(times[place] / times[0] for times in rounds)
        print(f"| {name} | {taken:.2f} | {ratio:.2f}x |")


def passes_of(bundle: Path, executor: str) -> Callable[[], object]:
    model = runtime.open_model(bundle, threads=1, device="cpu", executor=executor)
    *context, token = model.encode(SAMPLE_BODY * 2)[: CONTEXT_TOKENS + 1]
    model.hidden_states(context, past=0)
    return functools.partial(one_pass, model, token)


def one_pass(model: native.Model, token: int) -> None:
    model.scores(model.hidden_states([token], past=CONTEXT_TOKENS)[-1])


if __name__ == "__main__":
    main()
