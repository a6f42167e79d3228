"""How often phrases are right, beside their confidence: by source, and by length.

    python benchmarks/confidence.py MAIL [--limit N] [--learn N] [--glossary]

With --learn, each writer's first N mails go into a profile, and their next --limit are typed. With
--glossary, the terms of those first mails are a phrase set instead.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import edge_compose as ec
from edge_compose.evaluation.typist import Shown, type_mail
from edge_compose.mail import Mail, read_mail
from edge_compose_export.ranker.typist import terms_of

LONG = 4  # words


def typed(arguments: argparse.Namespace, learned: list[Mail], mails: list[Mail]) -> Iterator[Shown]:
    with tempfile.TemporaryDirectory() as folder:
        has_profile = bool(learned) and not arguments.glossary
        terms = terms_of(learned) if arguments.glossary else []
        phrases = ec.PhraseSet.build(terms, Path(folder, "terms")) if terms else None
        profile = Path(folder, "profile") if has_profile else None
        with ec.Composer(arguments.bundle, threads=1, power="saver", profile=profile) as composer:
            for mail in learned if has_profile else ():
                composer.learn(mail.body, subject=mail.subject, to=mail.to)
            for mail in mails:
                with composer.draft(
                    subject=mail.subject,
                    previous=mail.previous,
                    to=mail.to,
                    sender=mail.sender,
                    phrases=phrases,
                ) as draft:
                    yield from type_mail(draft, mail.body, style="phrase").shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--bundle", type=Path)
    parser.add_argument("--limit", type=int, default=400)
    parser.add_argument("--learn", type=int, default=0)
    parser.add_argument("--glossary", action="store_true")
    arguments = parser.parse_args()
    writers = defaultdict(list)
    for mail in read_mail(arguments.mail):
        writers[mail.writer if arguments.learn else ""].append(mail)
    rows = defaultdict(list)
    for sent in writers.values():
        learned, later = sent[: arguments.learn], sent[arguments.learn :][: arguments.limit]
        for one in typed(arguments, learned, later):
            rows[f"First words from `{one.source}`"].append(
                (one.first_confidence, one.is_first_right)
            )
            rows[f"Whole phrases from `{one.source}`"].append((one.confidence, one.is_right))
            if one.words >= LONG:
                rows[f"Whole phrases of {LONG} words or more"].append(
                    (one.confidence, one.is_right)
                )
    print("| | Shown | Mean confidence | Right |\n|---|--:|--:|--:|")
    for name, row in sorted(rows.items()):
        confidence, right = (fmean(column) for column in zip(*row, strict=True))
        print(f"| {name} | {len(row):,} | {confidence:.0%} | {right:.0%} |")


if __name__ == "__main__":
    main()
