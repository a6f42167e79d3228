"""Separates what a sender wrote from what the mail quotes."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from .attributions import attribution_at
from .charsets import composed
from .header_blocks import header_block_at

_MAX_LINES = 20_000
_MARK = re.compile(r" {0,4}> ?")
_INVISIBLE = {0xA0: " ", 0x202F: " "} | dict.fromkeys([0, 0x200B, 0xFEFF, 0xFFFC])
# What clients leave in the plain version for a picture or a link.
_RESIDUE = re.compile(r"\[(?:cid|image):[^\[\]\n]{1,200}\]|(?<=\S)<(?:mailto|tel):[^<>\s]{1,200}>")


class Split(NamedTuple):
    new: list[str]
    quoted: list[str]
    """The mail that is answered, with one level of quote marks taken off."""


def lines_of(text: str) -> list[str]:
    lines = _RESIDUE.sub("", text.translate(_INVISIBLE)).split("\n", _MAX_LINES)[:_MAX_LINES]
    return [composed(line) for line in lines]


def split_quotes(lines: Sequence[str]) -> Split:
    """Handles answers above, below and between the quotes."""
    marked, quote_follows = _marks(lines)
    unmarked = ["" if mark else line for line, mark in zip(lines, marked, strict=True)]
    new: list[str] = []
    quoted: list[str] = []
    index = 0
    after_quote = False
    while index < len(lines):
        line = lines[index]
        if marked[index]:
            mark = _MARK.match(line)
            quoted.append(line[mark.end() :] if mark else line)
            after_quote = True
            index += 1
            continue
        block = header_block_at(unmarked, index)
        if count := block or attribution_at(unmarked, index, quote_follows):
            index += count
            # Under an answer, a header block begins an old mail even if that opens with a quote.
            if not quote_follows[index - 1] or (block > 1 and not all(map(_blank, new))):
                if all(map(_blank, quoted)):
                    quoted = list(lines[index:])
                break
            continue
        if line.strip() and after_quote:
            while new and _blank(new[-1]):
                new.pop()
            new.append("")
            after_quote = False
        if not after_quote:
            new.append(line)
        index += 1
    return Split(new, _without_introduction(quoted))


def _without_introduction(lines: list[str]) -> list[str]:
    """Apple Mail puts the attribution inside the quote; old Yahoo adds a header block to it."""
    lines = list(dropwhile(_blank, lines))
    lines = list(dropwhile(_blank, lines[attribution_at(lines, 0, [False] * 3) :]))
    return lines[header_block_at(lines, 0) :] if lines else []


def _blank(line: str) -> bool:
    return not line.strip()


def _marks(lines: Sequence[str]) -> tuple[list[bool], list[bool]]:
    """For each line, whether it is quoted, and whether the next text after it is."""
    marked = [bool(_MARK.match(line)) for line in lines]
    for index, line in enumerate(lines):
        above = index > 0 and marked[index - 1]
        below = index + 1 < len(lines) and marked[index + 1]
        if marked[index] and not above and not below:
            # Alone, these are a comparison and a mail server's escape.
            marked[index] = not re.match(r">(?:=? ?[$€£]\d|=? ?\d+ ?%|=|From )", line)
        elif above and below and not marked[index]:
            marked[index] = _spilled(lines[index - 1], line)
    quote_follows = [False] * len(lines)
    for index in range(len(lines) - 2, -1, -1):
        text_below = lines[index + 1].strip()
        quote_follows[index] = marked[index + 1] if text_below else quote_follows[index + 1]
    return marked, quote_follows


def _spilled(quote: str, line: str) -> bool:
    """Whether a mailer wrapped the quote again and left its last words without a mark."""
    words = line.split()
    if not 0 < len(words) <= 3 or not words[0][0].islower():
        return False
    quote = quote.rstrip()
    return 70 <= len(quote) + len(words[0]) <= 100 and not quote.endswith((".", "?", "!", ":"))
