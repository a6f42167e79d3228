"""Reasons to drop a mail that show in the mail alone."""

import re
from functools import cache
from statistics import fmean

import py3langid
from wordfreq import zipf_frequency

from edge_compose.mail import Mail
from edge_compose.shared import native

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
MIN_WORDS = 3
MAX_CHARACTERS = 20_000
PLAIN_ENGLISH = 4.5  # the mean Zipf frequency of words above which no other language is likely

_MACHINE_SUBJECT = re.compile(
    r"(auto(matic)?[ -]?(reply|response)|out of (the )?office auto|undeliver(able|ed)"
    r"|delivery (status|failure)|returned mail|(read|accepted|declined|tentative):)",
    re.IGNORECASE,
)
_MACHINE_BODY = re.compile(
    r"this (is an? auto(mat(ed|ic)|-?generated)|(e-?mail|message) (was|is) (automatically|auto-))"
    r"|do not reply to this (e-?mail|message)|to unsubscribe|<(html|table|div)\b",
    re.IGNORECASE,
)


@cache
def frequency(word: str) -> float:
    """In general English, on the Zipf scale: 3 is once in a million words, 6 once in a thousand."""
    return float(zipf_frequency(word, "en"))


def reason_to_drop(mail: Mail) -> str | None:
    if mail.automatic or _MACHINE_SUBJECT.match(mail.subject) or _MACHINE_BODY.search(mail.body):
        return "machine mail"
    if len(mail.body) > MAX_CHARACTERS:
        return "too long"
    words = [word for word in WORD.findall(mail.body.lower()) if word[0].isalpha()]
    letters = sum(map(len, words))
    if letters >= 10 and _is_foreign(mail.body, words):
        return "other language"
    if len(words) < MIN_WORDS:
        return "too short"
    if letters < 0.6 * len("".join(mail.body.split())):
        return "not prose"
    everything = f"{mail.subject}\n{mail.previous}\n{mail.body}".lower()
    if any(map(_is_blocked, set(WORD.findall(everything)))) or _phrases().search(everything):
        return "offensive"
    return None


def _is_foreign(body: str, words: list[str]) -> bool:
    # The classifier alone takes many short English notes for another language.
    return fmean(map(frequency, words)) < PLAIN_ENGLISH and py3langid.classify(body)[0] != "en"


@cache
def _is_blocked(word: str) -> bool:
    return _words().fullmatch(re.split("['’]", word)[0]) is not None


@cache
def _words() -> re.Pattern[str]:
    return re.compile(_any_entry(of_one_word=True))


@cache
def _phrases() -> re.Pattern[str]:
    """Entries with a space or a hyphen, which no single word can match."""
    return re.compile(rf"\b(?:{_any_entry(of_one_word=False)})\b")


def _any_entry(of_one_word: bool) -> str:
    entries = native.built_in_words("blocked") + native.built_in_words("sexual")
    return "|".join(
        r"\s+".join(map(re.escape, entry.split())).replace(r"\*", r"\w*")
        for entry in entries
        if entry.strip("*").isalnum() == of_one_word
    )
