"""Measures the PII detector: recall on labelled text, and false alarms and speed on mail.

    python benchmarks/pii.py LABELLED.jsonl MAIL.jsonl

A labelled record has `text` and `spans`, each with `start`, `end` (code points) and `type`, as
presidio-research names them. A mail record has `body`.
"""

import argparse
import json
import os
import re
import time
from collections import Counter
from pathlib import Path
from typing import Any

import edge_compose

STRUCTURED = (
    "CREDIT_CARD",
    "PHONE_NUMBER",
    "EMAIL_ADDRESS",
    "IBAN_CODE",
    "US_SSN",
    "IP_ADDRESS",
    "DOMAIN_NAME",
)
REACH = 12  # characters
REPORTED_APART = ("STREET_ADDRESS", "ZIP_CODE", "US_DRIVER_LICENSE")


def read_records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def flagged_positions(text: str) -> set[int]:
    return {at for span in edge_compose.find_pii(text) for at in range(span.start, span.end)}


def print_share(name: str, part: int, whole: int) -> None:
    share = f"{part / whole:.2%}" if whole else "-"
    print(f"  {name:<20}{part:>8} of {whole:<8}{share:>8}")


def report_recall(records: list[dict[str, Any]]) -> None:
    labelled: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for record in records:
        flagged = flagged_positions(record["text"])
        for span in record["spans"]:
            labelled[span["type"]] += 1
            covered[span["type"]] += flagged.issuperset(range(span["start"], span["end"]))
    print("Spans wholly covered")
    for kind in STRUCTURED:
        print_share(kind, covered[kind], labelled[kind])
    print_share(
        "all of these",
        sum(covered[kind] for kind in STRUCTURED),
        sum(labelled[kind] for kind in STRUCTURED),
    )
    for kind in REPORTED_APART:
        print_share(kind, covered[kind], labelled[kind])


def report_false_alarms(bodies: list[str]) -> None:
    """The mail has no labels, so whatever is flagged counts, real phone numbers included."""
    unaddressed = [body for body in bodies if "@" not in body]
    for name, has_digit in ("no digit", False), ("a digit", True):
        mails = [body for body in unaddressed if any(map(str.isdigit, body)) == has_digit]
        print(f"Characters flagged in the {len(mails)} mails with {name} and no @")
        print_share("flagged", sum(len(flagged_positions(b)) for b in mails), sum(map(len, mails)))
    kinds = Counter(span.kind for body in unaddressed for span in edge_compose.find_pii(body))
    print("  spans: " + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))


def report_numbers(records: list[dict[str, Any]]) -> None:
    """In labelled text, a flagged number that no label touches is surely a false alarm."""
    flagged = numbers = 0
    for record in records:
        labelled = {at for span in record["spans"] for at in range(span["start"], span["end"])}
        positions = flagged_positions(record["text"])
        for number in re.finditer(r"\d+", record["text"]):
            if labelled.isdisjoint(range(*number.span())):
                numbers += 1
                flagged += number.start() in positions
    print("Numbers with no label")
    print_share("flagged", flagged, numbers)


def report_speed(bodies: list[str]) -> None:
    def seconds() -> float:
        start = time.perf_counter()
        for body in bodies:
            edge_compose.find_pii(body)
        return time.perf_counter() - start

    kilobytes = sum(len(body.encode(errors="replace")) for body in bodies) / 1000
    if kilobytes:
        best = min(seconds() for _ in range(5))
        print(f"Time on all mails, Python included: {best / kilobytes * 1e6:.1f} microseconds a kB")


def report_leaks(texts: list[str], bundle: Path | None) -> None:
    """Types each text as a reply to itself, at every place from which a span is within reach."""
    keys = offers = leaks = 0
    with edge_compose.Composer(bundle, power="saver") as composer:
        for text in texts:
            flagged = flagged_positions(text)
            places = [at for at in range(len(text)) if flagged & {*range(at, at + REACH)}]
            if not places:
                continue
            with composer.draft(previous=text) as draft:
                for at in places:
                    best = draft.suggest(text[:at], threshold=0, min_chars=1)
                    offered = [str(s) for s in (best, *draft.candidates(text[:at])) if s]
                    known = (len(os.path.commonprefix([s, text[at:]])) for s in offered)  # noqa: RUF071
                    leaks += sum(not flagged.isdisjoint(range(at, at + size)) for size in known)
                    keys, offers = keys + 1, offers + len(offered)
    print(f"{leaks} of {offers} suggestions and candidates at {keys} keys give away a character")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labelled", type=Path, help="JSON Lines with text and spans")
    parser.add_argument("mail", type=Path, help="JSON Lines with body")
    parser.add_argument("--leaks", action="store_true", help="also type the labelled texts; slow")
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    arguments = parser.parse_args()
    bodies = [record["body"] for record in read_records(arguments.mail)]
    records = read_records(arguments.labelled)
    report_recall(records)
    report_numbers(records)
    report_false_alarms(bodies)
    report_speed(bodies)
    if arguments.leaks:
        report_leaks([record["text"] for record in records], arguments.bundle)


if __name__ == "__main__":
    main()
