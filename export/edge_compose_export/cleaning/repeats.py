"""Text that comes again and again. A model learns it by heart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from datasketch import MinHash, MinHashLSH

from edge_compose.mail import Mail

from .filters import WORD

REPEATS = 5
LONG_LINE = 60  # "Please let me know if you have any questions." is shorter, and worth learning
SIMILARITY = 0.7
PERMUTATIONS = 64


class Boilerplate:
    """Long lines that many mails share, and blocks with which one writer ends many mails."""

    def __init__(self, mails: Sequence[Mail]) -> None:
        self._lines: Counter[str] = Counter()
        self._endings: dict[str, Counter[str]] = defaultdict(Counter)
        for mail in mails:
            lines = mail.body.split("\n")
            self._lines.update({_pattern(line) for line in lines if len(line) >= LONG_LINE})
            self._endings[mail.writer][_ending(lines)] += 1

    def is_template(self, mail: Mail) -> bool:
        repeated = sum(len(line) for line in mail.body.split("\n") if self._is_repeated(line))
        return repeated > len(mail.body) / 2

    def without_footer(self, mail: Mail) -> str:
        """The body without the repeated lines or the repeated block at its end."""
        lines = mail.body.split("\n")
        if (ending := _ending(lines)) and self._endings[mail.writer][ending] >= REPEATS:
            del lines[-(ending.count("\n") + 1) :]
        while lines and (not lines[-1].strip() or self._is_repeated(lines[-1])):
            lines.pop()
        return "\n".join(lines)

    def _is_repeated(self, line: str) -> bool:
        return len(line) >= LONG_LINE and self._lines[_pattern(line)] >= REPEATS


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.lower().split()))


def _ending(lines: list[str]) -> str:
    """The last paragraph, if it is more than a sign-off with a name and is not the only one."""
    _, _, last = "\n".join(lines).rpartition("\n\n")
    return last if 3 <= last.count("\n") + 1 < len(lines) else ""


def near_duplicates(mails: Sequence[Mail]) -> set[int]:
    """The places of mails that share most of their word triples with an earlier one."""
    index = MinHashLSH(threshold=SIMILARITY, num_perm=PERMUTATIONS)
    found = set()
    for place, sketch in enumerate(MinHash.generator(map(_triples, mails), num_perm=PERMUTATIONS)):
        if index.query(sketch):
            found.add(place)
        else:
            index.insert(place, sketch)
    return found


def _triples(mail: Mail) -> list[bytes]:
    words = WORD.findall(_pattern(mail.body))
    return [" ".join(words[at : at + 3]).encode() for at in range(max(len(words) - 2, 1))]
