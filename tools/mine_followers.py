"""Mines what usually follows a word, from which the runtime guesses the next tokens.

    python tools/mine_followers.py MAIL > export/edge_compose_export/data/en/followers.json

It keeps only ordinary words and marks, in runs that many writers use.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from mine_stock_phrases import (
    LEAST_WRITERS,
    WRITTEN_MAIL,
    WRITTEN_WEIGHT,
    Units,
    words_of_trade,
)

from edge_compose.mail import Mail, read_mail
from edge_compose_export.cleaning import Terms, clean, split

# As tokenizers cut it: an ending such as "'ll" stands alone, and so does each line break.
UNIT = re.compile(r"'[a-z]+| ?[A-Za-z]+| ?\d+| ?\S|\s")
MARKS = {",", ".", "?", "!", ":", "-", "\n", " "}
ONE_UNIT, TWO_UNITS = 2500, 2500  # rows of each kind
MOST_FOLLOWERS = 5
LEAST_PERCENT = 3


class Counts:
    def __init__(self, corpora: list[tuple[list[Mail], int]]) -> None:
        self.next: dict[Units, Counter[str]] = defaultdict(Counter)
        self.writers: dict[Units, set[str]] = defaultdict(set)
        for mails, weight in corpora:
            for mail in mails:
                units = ("\n", "\n", *UNIT.findall(mail.body.replace("’", "'")))
                for at in range(2, len(units)):
                    for before in units[at - 1 : at], units[at - 2 : at]:
                        self.next[before][units[at]] += weight
                        self.writers[(*before, units[at])].add(mail.writer)

    def percents(self, before: Units, ordinary: set[str]) -> dict[str, int]:
        total = self.next[before].total()
        common = [
            (unit, round(100 * uses / total))
            for unit, uses in self.next[before].most_common(2 * MOST_FOLLOWERS)
            if ordinary.issuperset((*before, unit))
            and len(self.writers[(*before, unit)]) >= LEAST_WRITERS
        ]
        return {unit: share for unit, share in common[:MOST_FOLLOWERS] if share >= LEAST_PERCENT}

    def gain(self, before: Units, percents: dict[str, int], shorter: dict[str, int]) -> float:
        """How many guesses the row gets right beyond those of a shorter one."""
        lead = sum(max(share - shorter.get(unit, 0), 0) for unit, share in percents.items())
        return lead * self.next[before].total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    real = clean(split(list(read_mail(parser.parse_args().mail)))[0]).mails
    written = clean(read_mail(WRITTEN_MAIL)).mails
    terms, trade = Terms(real + written), words_of_trade(real, written)
    counts = Counts([(real, 1), (written, WRITTEN_WEIGHT)])
    words = {units[0]: units[0].strip(" '").lower() for units in counts.next if len(units) == 1}
    ordinary = MARKS | {
        unit
        for unit, word in words.items()
        if word.isalpha() and word not in terms and f" {word}" not in trade
    }
    rows: dict[Units, dict[str, int]] = {}
    for size, most in (1, ONE_UNIT), (2, TWO_UNITS):
        found = {run: counts.percents(run, ordinary) for run in counts.next if len(run) == size}
        gains = {run: counts.gain(run, found[run], rows.get(run[1:], {})) for run in found}
        best = sorted(filter(gains.get, gains), key=lambda run: (-gains[run], run))
        rows |= {run: found[run] for run in best[:most]}
    lines = (json.dumps(row, separators=(",", ":")) for row in sorted(rows.items()))
    print("[", ",\n".join(lines), "]", sep="\n")


if __name__ == "__main__":
    main()
