"""edge_compose, SymSpell and Hunspell on the same slips, and how well a correction is calibrated.

    python benchmarks/slips.py SLIPS.jsonl

A row holds the text `before` a word, the word as `typed` and as `meant`, and a `kind`, which is
"clean" if it has no slip. docs/cli.md defines the figures. The peers are installed by hand:

    pip install symspellpy
    apt-get install libhunspell-1.7-0 hunspell-en-us

They see the word alone, and keep its case. They leave a word as it is if they know it, or if it has
a capital and so may be a name. Their first suggestion replaces any other. The typed word takes no
slot of their bar.
"""

import argparse
import bisect
import ctypes
import ctypes.util
import itertools
import json
from collections import Counter
from collections.abc import Sequence
from importlib import metadata, resources
from pathlib import Path
from statistics import fmean
from typing import Protocol

import edge_compose
from edge_compose.evaluation.mending import SHARES, Answer, applied, ask, score
from edge_compose.evaluation.slips import Trial

BAR = 3
EDGES = 0, 0.2, 0.5, 0.8, 0.95, 1  # of the bins of confidence
SPELLERS = "edge_compose", "symspell", "hunspell"


class Peer(Protocol):
    name: str

    def knows(self, word: str) -> bool: ...

    def suggest(self, word: str) -> list[str]: ...


class SymSpell:
    """With its own English dictionary, and its default of two edits."""

    def __init__(self) -> None:
        import symspellpy

        self.name = f"SymSpell (symspellpy {metadata.version('symspellpy')})"
        self._speller, self._all = symspellpy.SymSpell(), symspellpy.Verbosity.ALL
        words = resources.files(symspellpy) / "frequency_dictionary_en_82_765.txt"
        self._speller.load_dictionary(str(words), 0, 1, encoding="utf-8")

    def knows(self, word: str) -> bool:
        return word.lower() in self._speller.words

    def suggest(self, word: str) -> list[str]:
        return [one.term for one in self._speller.lookup(word, self._all, transfer_casing=True)]


class Hunspell:
    """Through its C library, since the program would split a word by rules of its own."""

    def __init__(self, dictionary: Path) -> None:
        library = ctypes.util.find_library("hunspell-1.7")
        files = [Path(f"{dictionary}.{suffix}") for suffix in ("aff", "dic")]
        # Without its files the library still opens, and knows no word.
        if library is None or not all(file.is_file() for file in files):
            raise ImportError(f"Hunspell 1.7 or {files[1]} is missing")
        self.name = f"Hunspell 1.7 ({dictionary.name})"
        self._library = ctypes.CDLL(library)
        self._library.Hunspell_create.restype = ctypes.c_void_p
        self._library.Hunspell_get_dic_encoding.restype = ctypes.c_char_p
        self._handle = ctypes.c_void_p(self._library.Hunspell_create(*map(bytes, files)))
        self._encoding = self._library.Hunspell_get_dic_encoding(self._handle).decode()

    def knows(self, word: str) -> bool:
        return bool(self._library.Hunspell_spell(self._handle, self._bytes(word)))

    def suggest(self, word: str) -> list[str]:
        found = ctypes.POINTER(ctypes.c_char_p)()
        count = self._library.Hunspell_suggest(self._handle, ctypes.byref(found), self._bytes(word))
        words = [found[index].decode(self._encoding) for index in range(count)]
        self._library.Hunspell_free_list(self._handle, ctypes.byref(found), count)
        return words

    def _bytes(self, word: str) -> bytes:
        return word.encode(self._encoding, "replace")


def ask_peer(peer: Peer, trial: Trial) -> Answer:
    bar = [trial.before + word for word in peer.suggest(trial.typed) if word != trial.typed][:BAR]
    is_slip = trial.typed.islower() and not peer.knows(trial.typed)
    return Answer(bar, bar[0] if bar and is_slip else trial.text)


def ask_composer(
    bundle: Path | None, trials: Sequence[Trial]
) -> tuple[list[Answer], list[tuple[float, bool]]]:
    """Also the confidence of each correction with the gate open, and whether it is right."""
    answers, ungated = [], []
    with edge_compose.Composer(bundle, threads=1, power="saver") as composer:
        for trial in trials:
            with composer.draft() as draft:
                answers.append(ask(draft, trial, BAR))
                if best := draft.correction(trial.text, threshold=0):
                    ungated.append((best.confidence, applied(trial.text, best) == trial.right_text))
    return answers, ungated


def print_row(name: str, counts: Counter[str]) -> None:
    cells = (
        f"{counts[part] / counts[of]:.1%}" if counts[of] else "" for part, of in SHARES.items()
    )
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def print_calibration(ungated: Sequence[tuple[float, bool]]) -> None:
    print("\n| Confidence | Corrections | Mean confidence | Right |\n|---|--:|--:|--:|")
    for index, (low, high) in enumerate(itertools.pairwise(EDGES)):
        if group := [one for one in ungated if bisect.bisect(EDGES[1:-1], one[0]) == index]:
            confidence, right = map(fmean, zip(*group, strict=True))
            print(f"| {low} to {high} | {len(group)} | {confidence:.1%} | {right:.1%} |")


def read_trials(path: Path) -> list[Trial]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return [Trial(row["before"], row["typed"], row["meant"], row["kind"]) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("slips", type=Path)
    parser.add_argument("--limit", type=int, help="rows (default: all)")
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--only", nargs="+", choices=SPELLERS, default=SPELLERS)
    parser.add_argument(
        "--dictionary",
        type=Path,
        default=Path("/usr/share/hunspell/en_US"),
        help="Hunspell's, without .dic (default: %(default)s)",
    )
    arguments = parser.parse_args()
    trials = read_trials(arguments.slips)[: arguments.limit]
    peers: list[Peer] = []
    try:
        if "symspell" in arguments.only:
            peers.append(SymSpell())
        if "hunspell" in arguments.only:
            peers.append(Hunspell(arguments.dictionary))
    except ImportError as error:
        parser.error(f"{error}. Install it as --help says, or leave it out with --only.")

    print(f"| {len(trials)} words | First | In three | Mended | Worsened | Clean words harmed |")
    print("|---|--:|--:|--:|--:|--:|")
    ungated: list[tuple[float, bool]] = []
    if "edge_compose" in arguments.only:
        answers, ungated = ask_composer(arguments.bundle, trials)
        print_row("edge_compose", score(zip(trials, answers, strict=True)))
    for peer in peers:
        print_row(peer.name, score((trial, ask_peer(peer, trial)) for trial in trials))
    if ungated:
        print_calibration(ungated)


if __name__ == "__main__":
    main()
