"""Python, C and Node learn and forget in one profile, and are killed at random moments.

It needs a C compiler and the built npm package. The seed fixes the commands and the pauses, and the
system how they interleave.
"""

import argparse
import contextlib
import itertools
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import edge_compose

HERE = Path(__file__).parent
TINY = HERE.parent / "tests/fixtures/format2.bundle"
NAME = re.compile(r"Q[a-z]{8}")
LONGEST_LIFE = 0.4  # seconds from a writer's start to the next kill


def name_of(number: int) -> str:
    """It has no digit or street to be scrubbed, and is no other spelling of another name."""
    return "Q" + "".join("bdfgklmnpr"[int(digit)] for digit in f"{number:06}") + "ix"


class Ledger:
    """What the writers have acknowledged. Each mail has a name to keep, and one to forget."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.mails: dict[str, str] = {}  # by the name to forget
        self.names = map(name_of, itertools.count())
        self.kept: set[str] = set()
        self.doomed: set[str] = set()  # whether or not that was acknowledged
        self.forgotten: list[str] = []
        self.faults: set[tuple[str, str]] = set()

    def next_command(self, dice: random.Random) -> str:
        with self.lock:
            throw = dice.random()
            if throw < 0.15 and self.forgotten:
                return f"learn {self.mails[dice.choice(self.forgotten)]}"
            if throw < 0.4 and self.mails:
                name = dice.choice(list(self.mails)[-20:])
                self.doomed.add(name)
                return f"forget {name}"
            kept, other = next(self.names), next(self.names)
        return f"learn I met {kept} at the office today, and we will ask {other} about the plan."

    def acknowledge(self, command: str, answer: str) -> None:
        names = NAME.findall(command)
        with self.lock:
            if answer == "forgotten":
                self.forgotten.append(names[0])
            elif names[1] not in self.mails:
                self.mails[names[1]] = command.removeprefix("learn ")
                self.kept.add(names[0])

    def check(self, folder: Path) -> None:
        """The writers go on meanwhile."""
        with self.lock:
            wanted, forgotten = self.kept | set(self.mails), set(self.forgotten)
        stored = Counter(
            name
            for mail in edge_compose.Profile(folder).mails()
            for name in NAME.findall(mail.text)
        )
        on_disk = set(stored)
        for file in folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                on_disk.update(NAME.findall(file.read_text("latin-1")))
        with self.lock:
            self.faults |= {("lost", name) for name in wanted - self.doomed - set(stored)}
        self.faults |= {("returned", name) for name in forgotten & on_disk}
        self.faults |= {("doubled", name) for name, count in stored.items() if count > 1}


class Writer:
    """One program, which is started again whenever it was killed."""

    def __init__(self, command: Sequence[str | Path], ledger: Ledger, seed: str) -> None:
        self.command, self.ledger, self.dice = command, ledger, random.Random(seed)
        self.process: subprocess.Popen[str]
        self.is_ready = threading.Event()
        self.answers = self.cut_short = 0

    def run(self, is_over: threading.Event) -> None:
        try:
            while not is_over.is_set():
                self._live(is_over)
        finally:
            is_over.set()  # a failure ends the run

    def kill(self) -> None:
        self.is_ready.clear()
        self.process.kill()

    def _live(self, is_over: threading.Event) -> None:
        pipe = subprocess.PIPE
        with (
            contextlib.suppress(BrokenPipeError),
            subprocess.Popen(self.command, stdin=pipe, stdout=pipe, text=True) as self.process,
        ):
            assert self.process.stdin and self.process.stdout
            if self.process.stdout.readline():
                self.is_ready.set()
            while self.is_ready.is_set() and not is_over.is_set():
                command = self.ledger.next_command(self.dice)
                print(command, file=self.process.stdin, flush=True)
                if not (answer := self.process.stdout.readline().strip()):
                    self.cut_short += 1
                    break
                self.answers += 1
                self.ledger.acknowledge(command, answer)
        if self.process.wait() not in (0, -signal.SIGKILL):
            raise RuntimeError(f"{self.command[0]} has failed")


def build_c_writer(folder: Path) -> Path:
    sdk, program = folder / "sdk", folder / "writer"
    pack = [sys.executable, "-m", "edge_compose", "pack", "--standalone", "--bundle", str(TINY)]
    subprocess.run([*pack, "-o", sdk], check=True, stdout=subprocess.DEVNULL)
    flags = f"-I{sdk}/include", f"-L{sdk}/lib", "-ledge_compose", f"-Wl,-rpath,{sdk}/lib"
    subprocess.run(["cc", HERE / "writers/writer.c", *flags, "-o", program], check=True)
    return program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    arguments = parser.parse_args()
    dice, ledger, is_over = random.Random(arguments.seed), Ledger(), threading.Event()

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(3) as pool:
        folder = Path(scratch, "profile")
        programs: dict[str, list[str | Path]] = {
            "Python": [sys.executable, HERE / "writers/writer.py"],
            "C": [build_c_writer(Path(scratch))],
            "Node": ["node", HERE / "writers/writer.mjs"],
        }
        writers = {
            name: Writer([*program, TINY, folder], ledger, f"{name} {arguments.seed}")
            for name, program in programs.items()
        }
        runs = [pool.submit(writer.run, is_over) for writer in writers.values()]
        try:
            for _ in range(arguments.kills):
                while not all(writer.is_ready.is_set() for writer in writers.values()):
                    if is_over.wait(0.01):
                        break
                if is_over.is_set():
                    break
                time.sleep(dice.uniform(0, LONGEST_LIFE))
                dice.choice(list(writers.values())).kill()
                ledger.check(folder)
        finally:
            is_over.set()
        for run in runs:
            run.result()
        ledger.check(folder)

    for name, writer in writers.items():
        print(f"{name}: {writer.answers} calls answered, and {writer.cut_short} cut short.")
    faults = Counter(kind for kind, _ in ledger.faults)
    print(
        f"{arguments.kills} kills. Of {len(ledger.kept)} mails, {faults['lost']} names were lost "
        f"and {faults['doubled']} doubled. Of {len(set(ledger.forgotten))} forgotten names, "
        f"{faults['returned']} returned."
    )
    is_idle = not ledger.forgotten or not all(writer.answers for writer in writers.values())
    sys.exit(bool(faults) or is_idle)


if __name__ == "__main__":
    main()
