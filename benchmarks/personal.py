"""Keystrokes saved with and without a profile, for each writer of a mailbox in date order.

python benchmarks/personal.py MAIL.jsonl
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from common import draft_for
from edge_compose import Composer
from edge_compose.evaluation.typist import Typed, type_mail
from edge_compose.mail import Mail, read_mail


def type_all(
    sent: list[Mail], history: int, profile: str | None, waits: bool, style: str
) -> list[Typed]:
    records = []
    with Composer(threads=1, profile=profile, power="saver") as composer:
        for number, mail in enumerate(sent):
            if number >= history:
                composer.power = "balanced"
                while waits and composer._native.has_mail_to_hash():
                    time.sleep(0.05)
                composer.power = "saver"
                with draft_for(composer, mail) as draft:
                    records.append(type_mail(draft, mail.body, style=style))
            if profile:
                composer.learn(mail.body, subject=mail.subject, previous=mail.previous, to=mail.to)
    return records


def figures(records: list[Typed], with_last_line: bool) -> str:
    """A mail of one line has no sign-off, and counts whole."""
    characters = saved = shown = taken = 0
    for typed in records:
        end = len(typed.body)
        if not with_last_line and "\n" in typed.body:
            end = typed.body.rindex("\n")
        characters += end
        saved += sum(one.keys_saved for one in typed.shown if one.at < end)
        shown += sum(one.at < end for one in typed.shown)
        taken += sum(one.at < end and one.is_right for one in typed.shown)
    return f"{saved / characters:.2%} saved at {taken / shown:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--history", type=int, default=150, help="mails to learn first")
    parser.add_argument("--limit", type=int, default=40, help="mails to type, for each writer")
    parser.add_argument("--style", choices=("cautious", "phrase"), default="phrase")
    modes = ["none", "counts", "keys"]
    parser.add_argument("--modes", nargs="+", choices=modes, default=modes)
    arguments = parser.parse_args()
    writers = defaultdict(list)
    for mail in read_mail(arguments.mail):
        writers[mail.writer].append(mail)
    for mode in arguments.modes:
        records = []
        for sent in writers.values():
            with tempfile.TemporaryDirectory() as folder:
                profile = None if mode == "none" else folder
                first = sent[: arguments.history + arguments.limit]
                records += type_all(
                    first, arguments.history, profile, mode == "keys", arguments.style
                )
        print(f"{mode}: {figures(records, True)}; without last lines {figures(records, False)}")


if __name__ == "__main__":
    main()
