"""A corpus's own words: names and jargon, found by counting and with no list of them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from edge_compose.mail import Mail

from .filters import WORD, frequency

RARE = 2.7  # a Zipf frequency: once in two million words of general English
COMMON = 4.0
OVERUSE = 1.7  # Zipf steps: fifty times as frequent here as in general English
MIN_OVERUSED = 5

# Written with a capital, or mostly in mail, but nobody's own.
EVERYBODYS = frozenset(
    WORD.findall("""
    i i'd i'll i'm i've monday tuesday wednesday thursday friday saturday sunday january february
    march april may june july august september october november december christmas thanksgiving
    english internet mr mrs ms dr ok fyi asap am pm hi hello dear thanks thank regards sincerely
    please attachment attachments voicemail spreadsheet forwarded forwarding reschedule fax
    faxed resend finalize invoice invoices worksheet mom dad jan feb mar apr jun jul aug sep sept
    oct nov dec mon tue tues wed thu thurs fri sat
    """)
)
_MID_SENTENCE = re.compile(r"[a-z] \Z")


def stem(word: str) -> str:
    return word.lower().replace("’", "'").removesuffix("'s")


def is_mid_sentence(word: re.Match[str]) -> bool:
    return _MID_SENTENCE.search(word.string, max(word.start() - 2, 0), word.start()) is not None


class Terms:
    """A term is rare in general English, far commoner here, or mostly written with a capital."""

    def __init__(self, mails: Sequence[Mail]) -> None:
        self.uses: Counter[str] = Counter()
        self._capitals: Counter[str] = Counter()  # where no sentence starts
        self._small: Counter[str] = Counter()
        self._people: set[str] = set()
        self._verdicts: dict[str, bool] = {}
        for mail in mails:
            self._people.update(map(stem, WORD.findall(f"{mail.to} {mail.sender}")))
            for word in WORD.finditer(mail.body):
                key = stem(word[0])
                self.uses[key] += 1
                if word[0][0].islower():
                    self._small[key] += 1
                elif is_mid_sentence(word):
                    self._capitals[key] += 1
        self._total = self.uses.total()

    def __contains__(self, word: str) -> bool:
        key = stem(word)
        if key not in self._verdicts:
            self._verdicts[key] = key not in EVERYBODYS and self._is_term(key)
        return self._verdicts[key]

    def is_person(self, word: str) -> bool:
        return len(word) > 2 and stem(word) in self._people and word in self

    def is_ordinary(self, word: str) -> bool:
        """Whether the corpus shows it to be a word like any other."""
        return stem(word) in self.uses and word not in self

    def commonest_names(self, count: int) -> list[str]:
        """In lower case."""
        names = (
            key
            for key, _ in self.uses.most_common()
            if len(key) > 3 and key.isalpha() and key in self and self._is_name(key)
        )
        return [name for name, _ in zip(names, range(count), strict=False)]

    def _is_term(self, key: str) -> bool:
        general = frequency(key)
        if general < RARE or any(map(str.isdigit, key)) or self._is_name(key):
            return True
        if general >= COMMON or self.uses[key] < MIN_OVERUSED:
            return False
        return math.log10(self.uses[key] / self._total * 1e9) - general > OVERUSE

    def _is_name(self, key: str) -> bool:
        if self._small[key] == 0:  # such as a name that only ever signs
            return key in self.uses and frequency(key) < 5.5
        return self._capitals[key] > self._small[key]
