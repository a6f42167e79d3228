"""Slips of a thumb, made by rule in a sample of a mailbox's words."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

CLEAN = "clean"
KINDS = "neighbour", "dropped", "doubled", "swapped"

# Three letters or more that stand alone, and so are no part of an address or a contraction.
_WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}(?=[.,;:!?]*(?!\S))")
# Names are meant to be left alone, and only these letters have a key on the layout.
_PLAIN_WORD = re.compile("[a-z]+")
# The row of each key of QWERTY, and its left edge in key widths.
KEY_PLACES = {
    key: (row, indent + column)
    for row, (indent, keys) in enumerate([(0, "qwertyuiop"), (0.5, "asdfghjkl"), (1.5, "zxcvbnm")])
    for column, key in enumerate(keys)
}


@dataclass(frozen=True, slots=True, repr=False)
class Trial:
    """One word in its place. It is typed as it was meant if `kind` is CLEAN."""

    before: str
    typed: str
    meant: str
    kind: str

    @property
    def text(self) -> str:
        return self.before + self.typed

    @property
    def right_text(self) -> str:
        return self.before + self.meant


def sample_trials(bodies: Sequence[str], count: int) -> list[list[Trial]]:
    """For each body, its part of `count` slips and as many clean words. Every run gets the same."""
    chance = random.Random(0)
    words = [(index, word) for index, body in enumerate(bodies) for word in _WORD.finditer(body)]
    plain = [entry for entry in words if _PLAIN_WORD.fullmatch(entry[1][0])]
    trials: list[list[Trial]] = [[] for _ in bodies]
    for pool, is_clean in (plain, False), (words, True):
        # In the order of the text, so that a draft reads each mail once.
        for drawn in sorted(chance.sample(range(len(pool)), min(count, len(pool)))):
            index, word = pool[drawn]
            kind, typed = (CLEAN, word[0]) if is_clean else make_slip(word[0], chance)
            trials[index].append(Trial(bodies[index][: word.start()], typed, word[0], kind))
    return trials


def make_slip(word: str, chance: random.Random) -> tuple[str, str]:
    """One of KINDS, and the word with such a slip in it."""
    by_kind = {kind: found for kind in KINDS if (found := slips_of(word, kind))}
    kind = chance.choice(list(by_kind))
    return kind, chance.choice(by_kind[kind])


def slips_of(word: str, kind: str) -> list[str]:
    """All that one slip of this kind can make of the word."""
    found = []
    for at, letter in enumerate(word):
        head, tail = word[:at], word[at + 1 :]
        if kind == "neighbour":
            found += [head + key + tail for key in _neighbours(letter)]
        elif kind == "dropped":
            found.append(head + tail)
        elif kind == "doubled":
            found.append(head + 2 * letter + tail)
        else:
            found.append(head + tail[:1] + letter + tail[1:])
    return [slip for slip in found if slip != word]


def _neighbours(letter: str) -> list[str]:
    row, column = KEY_PLACES[letter]
    return [
        key
        for key, (other_row, other_column) in KEY_PLACES.items()
        if key != letter and abs(other_row - row) <= 1 and abs(other_column - column) <= 1
    ]
