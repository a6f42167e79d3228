"""Cases that every language must answer alike, and Python's answers.

A case is five fields, each ended by a line break and written in hexadecimal: the subject, the
previous mail, the recipients, and the text before and after the cursor. A move of a session
is three: a letter for its kind, and two texts. The length of the first stands for a number.
"""

import functools
import itertools
import random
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


def encoded(rows, encoding):
    fields = (field.encode(encoding, "surrogatepass").hex() for row in rows for field in row)
    return "".join(f"{field}\n" for field in fields)


def cases_in(encoding):
    return encoded(CASES, encoding)


def hexed(text):
    return f"{text.encode().hex()},"


def describe(suggestion):
    pieces = zip(suggestion.words, suggestion.confidences, strict=True)
    words = "".join(f"{hexed(word)}{struct.pack('>d', chance).hex()}," for word, chance in pieces)
    return f"{hexed(suggestion.text)}{hexed(suggestion.fragment)}{words}{suggestion.sure};"


@functools.cache
def expected_lines():
    """For a case: the gated suggestion, an ungated phrase and its remainder, and 3 candidates."""
    lines = []
    with ec.Composer(power="saver") as composer:
        for subject, previous, to, text, after in CASES:
            with composer.draft(subject=subject, previous=previous, to=to) as draft:
                gated = draft.suggest(text, after=after)
                best = draft.suggest(text, after=after, style="phrase", threshold=0, min_chars=1)
                rest = best and best.remainder(best.text[0])
                found = gated, best, rest, *draft.candidates(text, after=after)
            lines.append("".join(describe(one) for one in found if one))
    assert sum(map(bool, lines)) > len(lines) // 2
    return lines


SESSION_MAIL = (
    "Hi Zoë,\n\nThanks for getting back to me 👍 I look forward to hearing from you. Please let me "
    "know if you have any questions.\n\nBest regards,\nSam"
)


@functools.cache
def session_moves():
    """A seeded writer's moves on a mail, and the lines that Python's session gives for them."""
    chance, moves, lines, text = random.Random(0), [], [], ""
    endings = itertools.cycle("dp")

    def edit(before, after=""):
        moves.append(("e", before, after))
        session.edit(before, after)

    def look():
        moves.append(("w", "", ""))
        view = session.wait()
        ghost = describe(view.ghost) if view.ghost else ""
        lines.append(f"{ghost}|{''.join(map(describe, view.candidates))}")

    def take(kind, number):
        moves.append((kind, "x" * number, ""))
        found = session.pick(number) if kind == "c" else session.take(number or None)
        lines.append(hexed(found.text) if found else "")
        return found.text if found and SESSION_MAIL.startswith(text + found.text) else ""

    with ec.Composer(power="saver") as composer:
        session = composer.session(to="Zoë Ek", sender="Sam Reed", candidates=2)
        while text != SESSION_MAIL:
            move, taken = chance.random(), ""
            if move < 0.15:
                edit(f"{text} and as soon as po")  # its answer comes late, or never
            edit(text, " soon." if 0.1 < move < 0.2 else "")
            look()
            if 0.2 < move < 0.5:
                taken = take(chance.choice("ttc"), chance.randrange(3))
            elif move > 0.8 and session.view.ghost:
                moves.append((kind := next(endings), "", ""))
                session.dismiss() if kind == "d" else session.pause()
                look()
            text += taken or SESSION_MAIL[len(text)]
        assert session.stats.accepted > 5 and session.stats.rejected > 0
    return moves, lines
