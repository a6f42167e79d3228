"""Answers that were typed into the old mail with no marks, as Outlook's users do in colour."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .records import Mail

# What a client writes for a picture or a link differs between a mail and its quote.
_PICTURE_OR_LINK = re.compile(r"\[[^\[\]]{0,300}\]|<[^\s<>]++>")
_URL_OR_WORD = re.compile(r"https?://\S++|([^\W\d_]++)")
_SENTENCE = re.compile(r".+?(?:[.?!:]\s|[。？！：]|\n|\Z)\s*+", re.DOTALL)


def inline_answers(mails: Sequence[Mail]) -> Iterator[Mail]:
    """A further mail for each reply that has such answers, if `mails` has the one it answers.

    The reply itself stays as it is, so that a profile knows it from a mailbox without the other.
    """
    by_identity = {mail.identity: mail for mail in mails if mail.identity and not mail.automatic}
    for reply in mails:
        original = by_identity.get(reply.in_reply_to)
        if original and (answers := _insertions(reply.previous, original)):
            yield replace(reply, body=answers, previous=original.body, signature="")


def _insertions(quote: str, original: Mail) -> str:
    """Nothing unless the quote has every word of the original, in order.

    What stands before its first word or after its last may be a gateway's, and is left out.
    """
    expected, older = _words(_PICTURE_OR_LINK.sub("", original.body)), _words(original.previous)
    at, runs = 0, [""]
    for sentence in _SENTENCE.findall(_PICTURE_OR_LINK.sub("", quote)):
        words = _words(sentence)
        if not words:  # a number, which on a line of its own may be a list's
            runs[-1] += sentence if runs[-1] and "\n" not in runs[-1][-2:] else ""
        elif expected.startswith(words, at):
            at += len(words)
            if at == len(expected):
                return "\n\n".join(filter(None, map(str.strip, runs)))
            runs.append("")
        elif at and words not in older:
            runs[-1] += sentence
    return ""


def _words(text: str) -> str:
    """Spelled so that a search finds only whole words."""
    return "".join(f"<{word}>" for word in _URL_OR_WORD.findall(text) if word)
