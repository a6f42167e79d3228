"""Simulated writers at a keyboard: a careful one who slips, and thumbs that miss."""

import math
import random
import re
from dataclasses import dataclass

from edge_compose.evaluation.slips import KEY_PLACES, make_slip, slips_of

Point = tuple[float, float]
Keys = dict[str, tuple[float, float, float, float]]

# Phones differ in their keys' shape, and thumbs in how far they stray, in widths of a key.
ROW_HEIGHTS, SPREADS, MOST_BIAS = (1.1, 1.6), (0.2, 0.36), 0.1
# What a careful writer's mistakes in a plain word are, and how often.
MISTAKES = {"slip": 0.55, "misspelling": 0.3, "two slips": 0.13, "digit": 0.02}
_ALIKE = "aeiouy", "cs", "ck", "sz", "mn", "dt"
_LONG_WORD = 5


@dataclass(frozen=True)
class Thumbs:
    keys: Keys
    spread: Point
    bias: Point

    @classmethod
    def drawn(cls, chance: random.Random) -> "Thumbs":
        height = chance.uniform(*ROW_HEIGHTS)
        keys = {
            key: (column + 0.5, (row + 0.5) * height, 1.0, height)
            for key, (row, column) in KEY_PLACES.items()
        }
        keys[" "] = 5.0, 3.5 * height, 5.0, height
        spread = chance.uniform(*SPREADS), chance.uniform(*SPREADS)
        # A thumb tends to fall short of the space bar, as of any key.
        bias = chance.uniform(-MOST_BIAS, MOST_BIAS), chance.uniform(-2 * MOST_BIAS, MOST_BIAS)
        return cls(keys, spread, bias)

    def tap(self, meant: str, chance: random.Random) -> tuple[str, Point]:
        """The key that is hit, and where. A character with no key here is never missed."""
        if not meant.isascii() or meant.lower() not in self.keys:
            return meant, (-9.0, -9.0)
        x, y, width, height = self.keys[meant.lower()]
        x += chance.uniform(-1, 1) * (width - 1) / 2 + chance.gauss(self.bias[0], self.spread[0])
        y += chance.gauss(self.bias[1], self.spread[1]) * height**0.5

        def distance(key: str) -> float:
            across, down, own_width, _ = self.keys[key]
            return max(abs(x - across) - own_width / 2, 0) + max(abs(y - down) - height / 2, 0)

        hit = min(self.keys, key=distance)
        return hit.upper() if meant.isupper() else hit, (x, y)

    def touch_on(self, key: str, chance: random.Random) -> Point:
        """Of a writer who hits the key."""
        while True:
            hit, touch = self.tap(key, chance)
            if hit == key:
                return touch

    def missed_words(self) -> float:
        """Roughly, the share of words in which a key is missed."""
        return 1 - math.erf(0.5 / self.spread[0] / math.sqrt(2)) ** _LONG_WORD


def mistyped(word: str, chance: random.Random) -> str:
    """With one of a careful writer's mistakes. Two words lose their space."""
    if " " in word:
        return word.replace(" ", chance.choice(["", "", "", "b", "n", "v"]))
    if re.search("['’]", word):
        return re.sub("['’]", "", word)
    letters = word.lower()
    if not re.fullmatch("[a-z]{2,}", letters) or word[1:] != letters[1:]:
        return word
    if word != letters and chance.random() < 1 / 2:
        return letters
    (kind,) = chance.choices(list(MISTAKES), list(MISTAKES.values()))
    is_long = len(letters) >= _LONG_WORD
    digits = [at for at, key in enumerate(letters) if at > 0 and KEY_PLACES[key][0] == 0]
    if kind == "digit" and digits:
        at = chance.choice(digits)
        typed = letters[:at] + "1234567890"[int(KEY_PLACES[letters[at]][1])] + letters[at + 1 :]
    elif kind == "misspelling" and is_long:
        typed = chance.choice(misspellings_of(letters))
    else:
        typed = make_slip(letters, chance)[1]
        if kind == "two slips" and is_long:
            typed = make_slip(typed, chance)[1]
    return typed if word == letters else typed.capitalize()


def misspellings_of(word: str) -> list[str]:
    """They are inside the word, and sound much like it."""
    found = [
        word[:at] + other + word[at + 1 :]
        for at in range(1, len(word) - 1)
        for group in _ALIKE
        if word[at] in group
        for other in group[:4]
    ]
    found += [word[:at] + vowel + word[at:] for at in range(2, len(word)) for vowel in "ei"]
    for kind in "dropped", "dropped", "doubled", "swapped":
        found += [slip for slip in slips_of(word, kind) if slip[0] == word[0]]
    return [slip for slip in found if slip != word]
