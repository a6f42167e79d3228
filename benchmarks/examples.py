"""What a full profile costs a draft, against no profile, and what reading its examples costs.

    python benchmarks/examples.py MAIL.jsonl [--learn 5000] [--limit 40]

The last mails are typed into a session and a draft, once their examples are read. Nothing looks
ahead, so a key's time is all the work for it. The mail before them is learned, as one writer's.
Where that is too few, it is learned again under other subjects. The two composers take turns.
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import edge_compose as ec
from edge_compose.mail import Mail, read_mail

KEYS = 80
# Each with the decile that is reported, less one.
ROWS = (
    ("Opening a session, to its first answer", "opening", 4),
    ("`suggest` at p90", "suggest", 8),
    ("A session's whole phrase at p90", "phrase", 8),
)


def type_mail(composer: ec.Composer, mail: Mail, times: dict[str, list[float]]) -> None:
    start = time.perf_counter()
    with composer.session(subject=mail.subject, previous=mail.previous, to=mail.to) as session:
        session.edit("")
        session.wait()
        times["opening"].append(time.perf_counter() - start)
        cpu = time.process_time()
        while not session.stats.is_settled:
            time.sleep(0.002)
        times["examples"].append(time.process_time() - cpu)
        for end in range(1, min(len(mail.body), KEYS)):
            start = time.perf_counter()
            session.edit(mail.body[:end])
            session.wait()
            times["phrase"].append(time.perf_counter() - start)
    with composer.draft(subject=mail.subject, previous=mail.previous, to=mail.to) as draft:
        draft.suggest(mail.body[:1])  # it waits for the examples
        for end in range(2, min(len(mail.body), KEYS)):
            start = time.perf_counter()
            draft.suggest(mail.body[:end])
            times["suggest"].append(time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mail", type=Path)
    parser.add_argument("--learn", type=int, default=5000)
    parser.add_argument("--limit", type=int, default=40)
    arguments = parser.parse_args()
    mails = list(read_mail(arguments.mail))
    earlier, later = mails[: -arguments.limit][-arguments.learn :], mails[-arguments.limit :]
    rounds = ((turn, mail) for turn in itertools.count() for mail in earlier)
    plain: dict[str, list[float]] = defaultdict(list)
    personal: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        profile = ec.Profile(folder)
        for turn, mail in itertools.islice(rounds, arguments.learn):
            subject = mail.subject + " again" * turn
            profile.learn(mail.body, subject=subject, previous=mail.previous, to=mail.to)
        with (
            ec.Composer(threads=1, power="saver") as without,
            ec.Composer(threads=1, power="saver", profile=folder) as own,
        ):
            for mail in later:
                type_mail(without, mail, plain)
                type_mail(own, mail, personal)
    print("| ms | No profile | With it | Ratio |\n|---|--:|--:|--:|")
    for name, key, part in ROWS:
        one, other = (1000 * statistics.quantiles(of[key], n=10)[part] for of in (plain, personal))
        print(f"| {name} | {one:.1f} | {other:.1f} | {other / one:.2f}x |")
    print(f"CPU time for a draft's examples: {1000 * statistics.mean(personal['examples']):.0f} ms")


if __name__ == "__main__":
    main()
