"""Cases that every language must answer alike, and Python's answers.

A case is five fields, each ended by a line break and written in hexadecimal: the subject, the
previous mail, the recipients, and the text before and after the cursor.
"""

import functools
import struct

import edge_compose as ec
from support import MAILS, PROSE

TEXTS = [
    "",
    "Please let me kn",
    "Great news 👍🏽 and thank you for your h",
    "Dear Zoë,\r\n\r\nI look\xa0forward to he",
    "A cafe\u0301 near the of",
    "A lone \ud83d half, and thank y",
    "A zero \0 byte, and thank y",
    "My card is 4111 1111 ",
    "我们明天在",
    "𝐁𝐨𝐥𝐝 𝐁𝐨𝐥𝐝 𝐁𝐨𝐥𝐝 𝐁",
    PROSE[:1500],
]
CASES = [("", "", "", text, "") for text in TEXTS]
CASES += [("Re: 🎉 Party", "Will you come?", "Zoë <z@example.com>", "Hi Z", "\n\nSam")]
CASES += [("", "", "", "Thank you for your h", "elp")]
CASES += [
    (mail["subject"], mail.get("previous", ""), mail.get("to", ""), mail["body"][:size], "")
    for mail in MAILS
    for size in (9, 31, 58)
]


def cases_in(encoding):
    fields = (field.encode(encoding, "surrogatepass").hex() for case in CASES for field in case)
    return "".join(f"{field}\n" for field in fields)


def describe(suggestion):
    parts = suggestion.text, suggestion.fragment, *suggestion.words
    bits = struct.pack(">d", suggestion.confidence).hex()
    return ",".join(part.encode().hex() for part in parts) + f",{bits};"


@functools.cache
def expected_lines():
    """For a case: the gated suggestion, the ungated one and its remainder, and three candidates."""
    lines = []
    with ec.Composer(power="saver") as composer:
        for subject, previous, to, text, after in CASES:
            with composer.draft(subject=subject, previous=previous, to=to) as draft:
                gated = draft.suggest(text, after=after)
                best = draft.suggest(text, after=after, threshold=0, min_chars=1)
                rest = best and best.remainder(best.text[0])
                found = gated, best, rest, *draft.candidates(text, after=after)
            lines.append("".join(describe(one) for one in found if one))
    assert sum(map(bool, lines)) > len(lines) // 2
    return lines
