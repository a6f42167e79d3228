"""This checkout against another release on the same bundle, taking turns mail by mail.

    python benchmarks/releases.py MAIL.jsonl --other FOLDER --bundle BUNDLE

FOLDER holds the other release's package: `pip install --no-deps --target FOLDER ITS_CHECKOUT`.
"""

import argparse
import contextlib
import statistics
from collections.abc import Callable
from pathlib import Path

from keystrokes import Tally
from speed import REPLIES, WARM_UP, read_mail
from speed_worker import EDGE_COMPOSE, Setup, Worker


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mail", type=Path)
    parser.add_argument("--other", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--bundle", type=Path, required=True, help="one that both can open")
    parser.add_argument("--limit", type=int, default=40, help="mails to type")
    arguments = parser.parse_args()
    if not (arguments.other / "edge_compose").is_dir():
        parser.error(f"{arguments.other} holds no package edge_compose")
    setup = Setup(EDGE_COMPOSE, 1, str(arguments.bundle), "", {}, 0, power="saver")
    with contextlib.ExitStack() as stack:
        this = stack.enter_context(Worker(setup))
        other = stack.enter_context(Worker(setup, arguments.other))
        turns = [this, other]
        openings: dict[Worker, list[float]] = {worker: [] for worker in turns}
        tallies = {worker: Tally() for worker in turns}
        for worker in turns:
            worker.call("type", WARM_UP)
        for reply in REPLIES * 3:
            for worker in turns:
                openings[worker].append(worker.call("open", reply))
            turns.reverse()
        for mail in read_mail(arguments.mail, arguments.limit):
            for worker in turns:
                tallies[worker] += Tally(**worker.call("type", mail))
            turns.reverse()
    rows: dict[str, Callable[[Worker], float]] = {
        "CPU per key with saver, ms": lambda worker: tallies[worker].figures()["cpu_ms"],
        "Passes per key": lambda worker: tallies[worker].figures()["passes"],
        "Opening a reply, ms": lambda worker: statistics.median(openings[worker]),
    }
    print("| | This | Other | Ratio |\n|---|--:|--:|--:|")
    for label, figure in rows.items():
        mine, theirs = figure(this), figure(other)
        print(f"| {label} | {mine:.2f} | {theirs:.2f} | {mine / theirs:.2f}x |")


if __name__ == "__main__":
    main()
