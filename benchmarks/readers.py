"""CPU time and peak memory of the file readers, at a usual size and at ten times that."""

import argparse
import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from pathlib import Path

from edge_compose._cli.phrase_list import Layout, read_phrases
from edge_compose.mail import read_mail

BODY = "Hi Bo,\n\nThe plan looks fine, and I will send the café's figures on Tuesday.\n\n" * 5


def message(number: int) -> str:
    return (
        f"From: Ann Lee <ann@example.com>\nTo: bo@example.com\nMessage-ID: <{number}@example.com>\n"
        f"Subject: Plan\nContent-Type: text/plain; charset=utf-8\n\n{BODY}{number}\n\n"
    )


def mbox(path: Path, count: int) -> None:
    envelope = "From ann@example.com Fri May  3 10:00:00 2024\n"
    path.write_text("".join(envelope + message(number) for number in range(count)), "utf-8")


def maildir(path: Path, count: int) -> None:
    (path / "new").mkdir(parents=True)
    (path / "cur").mkdir()
    for number in range(count):
        (path / "cur" / f"{number}:2,S").write_text(message(number), "utf-8")


def json_lines(path: Path, count: int) -> None:
    path.write_text("".join(json.dumps({"body": f"{BODY}{n}"}) + "\n" for n in range(count)))


def html(path: Path, count: int) -> None:
    paragraph = '<p class="MsoNormal">The plan looks <b>fine</b>, so go ahead.</p>\n'
    path.write_text(f"From: ann@example.com\nContent-Type: text/html\n\n{paragraph * count}")


def table(path: Path, count: int) -> None:
    path.write_text("Name,Seats\n" + "".join(f"Zylotrix Pro {n},3\n" for n in range(count)))


def names(path: Path) -> Iterable[str]:
    return read_phrases(path, Layout("Name"))


Reader = Callable[[Path], Iterable[object]]
CASES: list[tuple[str, Callable[[Path, int], None], Reader, int]] = [
    ("mbox, mails", mbox, read_mail, 500),
    ("Maildir, mails", maildir, read_mail, 500),
    ("JSON Lines, mails", json_lines, read_mail, 2000),
    ("One HTML mail, paragraphs", html, read_mail, 500),
    ("Phrase table, rows", table, names, 20_000),
]


def measure(read: Reader, path: Path, repeats: int) -> tuple[float, float]:
    """The least seconds, and megabytes from Python's allocator in a run of their own."""

    def seconds() -> float:
        start = time.process_time()
        for _ in read(path):
            pass
        return time.process_time() - start

    least = min(seconds() for _ in range(repeats))
    tracemalloc.start()
    seconds()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return least, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    print("| Input | Size | CPU (s) | At 10x | Ratio | Memory (MB) | At 10x | Ratio |")
    print("|---" * 8 + "|")
    for name, write, read, size in CASES:
        figures = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, "input"), count)
                figures.append(measure(read, path, repeats))
        cells = [f"{a:.3f} | {b:.3f} | {b / a:.1f}" for a, b in zip(*figures, strict=True)]
        print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
