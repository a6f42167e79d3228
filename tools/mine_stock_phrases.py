"""Mines the stock phrases that every English bundle gets.

    python tools/mine_stock_phrases.py MAIL > export/edge_compose_export/data/en/stock_phrases.tsv

A stock phrase is a run of ordinary words in one sentence that many writers use. The writers that
`adapt` holds out are left out, since the ranker is fitted on them.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from edge_compose.mail import Mail, read_mail
from edge_compose.shared import native
from edge_compose_export.cleaning import Terms, clean, split

Units = tuple[str, ...]  # words with the space before them, and marks of punctuation

WRITTEN_MAIL = Path(__file__).parent.parent / "export" / "corpora" / "written_mail.jsonl"
PHRASES = 980
LEAST_WORDS, SHORT_PHRASE, MOST_UNITS = 3, 7, 13
# The model-written mail is small, but it alone has today's phrases.
WRITTEN_WEIGHT = 8
MOST_FROM_A_WRITER = 4
LEAST_COUNT = 16
LEAST_WRITERS = 8  # of real mail; a writer of the written mail counts as WRITTEN_WEIGHT / 2
LIKELY_STEP = 0.3
OVERUSE = 6  # times as common in the real mail as in the written: a word of that firm's trade
# A phrase that ended in one of these would stop in mid-air.
UNFINISHED = re.compile(
    r" (a|an|the|my|your|our|their|any|some|and|or|but|if|i|we|is|are|was|be|have|has|will|would"
    r"|can|could|not|as|very|so|\w+'\w+)|,"
)
UNIT = re.compile(r" ?[a-z]+(?:'[a-z]+)*|[,.?!]|.", re.DOTALL)


def runs_of(mail: Mail, terms: Terms, withheld: set[str]) -> Iterator[Units]:
    """The stretches of a body between sentence ends, names and anything that is not a word."""
    run: list[str] = []
    for unit in UNIT.findall(mail.body.lower().replace("’", "'") + "\n"):
        word = unit.strip()
        is_ordinary = word[:1].isalpha() and word.isascii() and word not in terms
        if is_ordinary and word.partition("'")[0] not in withheld:
            run.append(f" {word}")
            continue
        if run and unit in ",.?!":
            run.append(unit)
        if run and unit != ",":
            yield tuple(run)
            run = []


def count_phrases(
    corpora: Sequence[tuple[list[Mail], int]],
) -> tuple[Counter[Units], Counter[Units]]:
    """The weighted uses and writers of every run of units that is common enough."""
    terms = Terms([mail for mails, _ in corpora for mail in mails])
    withheld = set(native.built_in_words("pronouns"))
    places = [
        (mail.writer, weight, run[start : start + MOST_UNITS])
        for mails, weight in corpora
        for mail in mails
        for run in runs_of(mail, terms, withheld)
        for start in range(len(run))
        if run[start] != ","
    ]
    counts: Counter[Units] = Counter()
    writers: Counter[Units] = Counter()
    for size in range(1, MOST_UNITS + 1):
        uses: dict[Units, Counter[tuple[str, int]]] = defaultdict(Counter)
        for writer, weight, rest in places:
            uses[rest[:size]][writer, weight] += 1
        for phrase, by_writer in uses.items():
            capped = sum(min(n, MOST_FROM_A_WRITER) * w for (_, w), n in by_writer.items())
            if capped >= LEAST_COUNT:
                counts[phrase] = sum(n * weight for (_, weight), n in by_writer.items())
                writers[phrase] = sum(max(weight // 2, 1) for _, weight in by_writer)
        places = [place for place in places if len(place[2]) > size and place[2][:size] in counts]
    return counts, writers


def words_of_trade(real: list[Mail], written: list[Mail]) -> set[str]:
    ours, theirs = (
        Counter(f" {unit.strip()}" for mail in mails for unit in UNIT.findall(mail.body.lower()))
        for mails in (real, written)
    )
    scale = OVERUSE * ours.total() / theirs.total()
    return {word for word, uses in ours.items() if uses > scale * (theirs[word] + 1)}


def choose(counts: Counter[Units], writers: Counter[Units], trade: set[str]) -> list[Units]:
    """Those whose likely words would save most keys, counting each word once."""

    def is_likely(phrase: Units) -> bool:
        # What the same words without the first one predict as well is that shorter phrase's.
        share = counts[phrase] / counts[phrase[:-1]]
        shorter = counts[phrase[1:]] / max(counts[phrase[1:-1]], 1)
        return share >= LIKELY_STEP or share >= max(4 * shorter, LIKELY_STEP / 3)

    def worth(phrase: Units) -> float:
        starts = (phrase[:size] for size in range(2, len(phrase) + 1))
        keys = sum(len(start[-1]) for start in starts if start not in known and is_likely(start))
        return keys * math.pow(writers[phrase], 0.7)

    known: set[Units] = set()
    left = [
        phrase
        for phrase in sorted(counts)
        if writers[phrase] >= LEAST_WRITERS * (1 if len(phrase) <= SHORT_PHRASE else 1.5)
        and not trade.intersection(phrase)
        and sum(unit[0] == " " for unit in phrase) >= LEAST_WORDS
        and not UNFINISHED.fullmatch(phrase[-1])
    ]
    left = sorted(left, key=worth, reverse=True)[: 8 * PHRASES]
    worths = {phrase: worth(phrase) for phrase in left}
    chosen: list[Units] = []
    while worths and len(chosen) < PHRASES:
        best = max(worths, key=worths.__getitem__)
        if (now := worth(best)) < worths[best]:  # a worth only falls, so it is renewed when needed
            worths[best] = now
            continue
        del worths[best]
        chosen.append(best)
        known.update(best[:size] for size in range(2, len(best) + 1))
    return sorted(chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    real = clean(split(list(read_mail(parser.parse_args().mail)))[0]).mails
    written = clean(read_mail(WRITTEN_MAIL)).mails
    counts, writers = count_phrases([(real, 1), (written, WRITTEN_WEIGHT)])
    for phrase in choose(counts, writers, words_of_trade(real, written)):
        uses = (counts[phrase[:size]] for size in range(1, len(phrase) + 1))
        print("".join(phrase).lstrip(), " ".join(map(str, uses)), sep="\t")


if __name__ == "__main__":
    main()
