"""Times everything that users call, through every binding, with one thread. Linux only.

Each host plays the same script, and must give as many words as the others. CPU is the mean of a
call over all the host's threads, with look-ahead, and its ratio is to C. The wait is the median
and p99. A key of a session waits for the whole phrase. `press` is the wait for its edit alone, and
the CPU of the whole key. `draft` and `start`, which is a new process, end at the first answer.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import edge_compose
from calls_hosts import REPOSITORY, Host, MissingError, build
from calls_script import Case, Script
from edge_compose.mail import read_mail
from edge_compose.shared.paths import PRESETS

HOSTS = {"c": "C", "python": "Python", "java": "Java", "node": "Node", "serve": "`serve`"}
CALLS = "suggest session bar press rank learn forget merge composer draft start"


@dataclass
class Times:
    cpu: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)


def measure(case: Case, hosts: Mapping[str, Host]) -> dict[str, Times]:
    turns = list(case.turns())
    calls = {step[0] for turn in turns for step in turn.steps}
    times = {
        name: Times()
        for name, host in hosts.items()
        if not calls & host.lacks and (host.has_drafts or not case.keeps_draft)
    }
    # With a profile, an idle server reads its mail, and would slow the other hosts.
    order = (
        [(name, turn) for turn in turns for name in times]
        if case.is_typing
        else [(name, turn) for name in times for turn in turns]
    )
    for name, turn in order:
        cpu, reply = hosts[name].play(turn.steps, settles=case.is_typing)
        times[name].counts += [count for _, count in reply]
        if turn.timed:
            waits = zip(turn.steps, reply, strict=True)
            times[name].waits.append(sum(ms for step, (ms, _) in waits if step[0] in turn.timed))
            times[name].cpu.append(cpu)
    if not case.is_racing and len({tuple(one.counts) for one in times.values()}) > 1:
        sums = {name: sum(one.counts) for name, one in times.items()}
        raise RuntimeError(f"The hosts disagree on {case.call}, {case.input}: {sums}.")
    return times


def cell(times: Times | None, of_c: Times | None) -> str:
    if times is None:
        return ""
    ratio = f" ({sum(times.cpu) / sum(of_c.cpu):.2f}x)" if of_c and of_c is not times else ""
    cpu, median, slow = (
        np.format_float_positional(ms, precision=3, fractional=False, trim="-")
        for ms in (statistics.mean(times.cpu), *np.percentile(times.waits, [50, 99]))
    )
    return f"{cpu}{ratio}; {median}, {slow}"


def first_export(preset: str, scratch: Path) -> str:
    """Into an empty home. It downloads the model, unless that is in Hugging Face's cache."""
    command = sys.executable, "-m", "edge_compose", "prepare", "--preset", preset
    before, start = os.times(), time.perf_counter()
    with tempfile.TemporaryDirectory(dir=scratch) as home:
        environment = os.environ | {"EDGE_COMPOSE_HOME": home}
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    return f"The first export of `{preset}` takes {seconds:.0f} s, and {cpu:.0f} s of CPU."


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path, help="over 200 mails")
    parser.add_argument(
        "--bundle", action="append", help="a folder or a preset's name; it may be given again"
    )
    parser.add_argument("--calls", nargs="+", choices=CALLS.split(), default=CALLS.split())
    parser.add_argument("--hosts", nargs="+", choices=HOSTS, default=list(HOSTS))
    parser.add_argument("--keys", type=int, default=25, help="of each mail (default: %(default)s)")
    parser.add_argument(
        "--npm", type=Path, default=REPOSITORY / "web/dist", help="the built package"
    )
    parser.add_argument(
        "--export", nargs="+", choices=PRESETS, default=[], help="time these too: it takes minutes"
    )
    return parser.parse_args()


def main() -> None:
    arguments = read_arguments()
    bundles = {
        name: edge_compose.prepare(preset=name) if name in PRESETS else Path(name).absolute()
        for name in arguments.bundle or ["default"]
    }
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        script = Script(list(read_mail(arguments.mail)), arguments.keys, scratch)
        hosts = {}
        for name in dict.fromkeys(arguments.hosts):
            try:
                hosts[name] = build(name, next(iter(bundles.values())), arguments.npm, scratch)
                stack.callback(hosts[name].stop)
            except MissingError as missing:
                print(f"{HOSTS[name]} is left out: {missing}.")
        print("Each cell is in ms: the CPU (against C); the wait's median, and its p99.\n")
        print(f"| Bundle | Call | Input | {' | '.join(HOSTS[name] for name in hosts)} |")
        print("|---|---|---|" + "--:|" * len(hosts))
        for title, bundle in bundles.items():
            for host in hosts.values():
                host.use(bundle)
            for case in script.cases():
                if case.call in arguments.calls:
                    times = measure(case, hosts)
                    cells = " | ".join(cell(times.get(name), times.get("c")) for name in hosts)
                    print(
                        f"| {Path(title).name} | {case.call} | {case.input} | {cells} |", flush=True
                    )
        for preset in arguments.export:
            print("\n" + first_export(preset, scratch))


if __name__ == "__main__":
    main()
