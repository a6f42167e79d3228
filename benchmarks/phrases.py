"""The size of phrase sets, and what their constraint costs beside a pass.

python benchmarks/phrases.py [ENTRIES ...]
"""

import argparse
import itertools
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from edge_compose import Composer, PhraseSet

TRIED = 30
SYLLABLES = [a + b + c for a in "bcdfghklmnprstvwz" for b in "aeiou" for c in ("", "n", "r", "l")]
GOODS = "cable charger desk filter hinge kettle lamp monitor pump router sensor valve"


def products() -> Iterator[str]:
    """Made-up makers and models, which share less than a real catalogue's."""
    chance, goods = random.Random(0), GOODS.split()
    while True:
        a, b, c, d, e = chance.choices(SYLLABLES, k=5)
        name = f"{a}{b} {c}{d}{e}".title()
        yield f"{name} {chance.choice(goods)} {chance.randrange(9999)}"


def constraint_cost(composer: Composer, phrases: PhraseSet) -> str:
    """Its time at all keys, also those that need no pass, over the time of the passes."""
    constraint = waited = passes = 0.0
    for entry in itertools.islice(products(), TRIED):
        with composer.draft(phrases=phrases, only_phrases=True) as draft:
            draft.suggest("")
            before, began = draft.stats, time.perf_counter()
            for size in range(1, len(entry)):
                draft.suggest(entry[:size])
            waited += time.perf_counter() - began
            constraint += draft.stats.constraint_seconds - before.constraint_seconds
            passes += draft.stats.passes - before.passes
    return (
        f"{constraint / passes * 1e6:.0f} µs for each pass of {waited / passes * 1e3:.1f} ms, "
        f"{constraint / (waited - constraint):.2%}"
    )


def measure(composer: Composer, entries: int, path: Path) -> None:
    started = time.perf_counter()
    PhraseSet.build(itertools.islice(products(), entries), path)
    built = time.perf_counter()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    phrases = PhraseSet(path)
    opened = time.perf_counter()

    print(
        f"{len(phrases):,} entries: {path.stat().st_size / len(phrases):.1f} bytes each, built in "
        f"{built - started:.1f} s (process peak {peak} MiB), opened in "
        f"{(opened - built) * 1e3:.2f} ms."
    )
    # The second round computes all again, but the system has mapped the set's pages by then.
    for title in "First round", "Second round":
        print(f"  {title}: {constraint_cost(composer, phrases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 1_000_000, 20_000_000])
    sample = list(itertools.islice(products(), 1000))
    print(f"An entry has {sum(map(len, sample)) / len(sample):.1f} bytes of text.")
    with Composer(threads=1, power="saver") as composer, tempfile.TemporaryDirectory() as folder:
        for entries in parser.parse_args().sizes:
            measure(composer, entries, Path(folder, "products.set"))


if __name__ == "__main__":
    main()
