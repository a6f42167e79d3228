"""Cases that every language must answer alike, and Python's answers.

A case is five fields, each ended by a line break and written in hexadecimal: the subject, the
previous mail, the recipients, and the text before and after the cursor. A move of a session
is three: a letter for its kind, and two texts. The length of the first stands for a number.
A key's second text is its touch, and a layout's first is each key with its four numbers.
What a suggestion replaces is counted in the units of each language's encoding.
"""

import functools
import itertools
import math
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
    "👍 See you toni\u200bhgt\ufeff",
    "We met at the cafe\u0301w",
    PROSE[:1500],
]
CASES = [("", "", "", text, "") for text in TEXTS]
CASES += [("Re: 🎉 Party", "Will you come?", "Zoë <z@example.com>", "Hi Z", "\n\nSam")]
CASES += [("", "", "", "Thank you for your h", "elp"), ("", "", "", "See you toni", "h\u200bht 👍")]
CASES += [
    (mail["subject"], mail.get("previous", ""), mail.get("to", ""), mail["body"][:size], "")
    for mail in MAILS
    for size in (9, 31, 58)
]

CHOICES = ["the", "Zoë", "见 👍"]  # each replay has them too


def encoded(rows, encoding):
    fields = (field.encode(encoding, "surrogatepass").hex() for row in rows for field in row)
    return "".join(f"{field}\n" for field in fields)


def cases_in(encoding):
    return encoded(CASES, encoding)


def hexed(text):
    return f"{text.encode().hex()},"


def units(before, replaces, encoding):
    return len(before[len(before) - replaces :].encode(encoding)) // len("a".encode(encoding))


def replaced(found, before, after, encoding):
    behind = units(after[: found.replaces_after], found.replaces_after, encoding)
    return f"{units(before, found.replaces, encoding)}-{behind}"


def describe(suggestion, before, after, encoding):
    if not suggestion:
        return ""
    counts = (
        f"{suggestion.source}-{suggestion.sure}-{replaced(suggestion, before, after, encoding)}"
    )
    pieces = zip(suggestion.words, suggestion.confidences, strict=True)
    words = "".join(f"{hexed(word)}{struct.pack('>d', chance).hex()}," for word, chance in pieces)
    return f"{hexed(suggestion.text)}{hexed(suggestion.fragment)}{words}{counts};"


@functools.cache
def expected_lines(encoding):
    """For a case: the gated suggestion, an ungated phrase and its remainder, 3 candidates without
    corrections and 3 with, an ungated correction, a ranking, and the phrase's explanation."""
    lines = []
    with ec.Composer(power="saver") as composer:
        for subject, previous, to, text, after in CASES:
            with composer.draft(subject=subject, previous=previous, to=to) as draft:
                gated = draft.suggest(text, after=after)
                best = draft.suggest(text, after=after, style="phrase", threshold=0, min_chars=1)
                rest = best and best.remainder(best.text[0])
                found = gated, best, rest, *draft.candidates(text, after=after)
                found += (*draft.candidates(text, after=after, correct=True),)
                found += (draft.correction(text, after=after, threshold=0),)
                found += (*draft.rank(text, CHOICES, min(len(text), 1), after=after),)
                weighed = draft.explain(text, after=after, style="phrase", threshold=0, min_chars=1)
            explained = (f"{hexed(one.text)}{one.source}-{one.verdict};" for one in weighed)
            lines.append(
                "".join([*(describe(one, text, after, encoding) for one in found), *explained])
            )
    assert sum(map(bool, lines)) > len(lines) // 2
    return lines


SESSION_MAIL = (
    "Hi Zoë,\n\nThanks for getting back to me 👍 I look forward to hearing from you. Please let me "
    "know if you have any questions.\n\nBest regards,\nSam"
)
SLIPS = {"getting": "gettni\u200bg", "forward": "forwrad", "questions": "quetsions"}
KEYS = {
    key: (at + row / 2, 1.5 * row, 1, 1.5)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for at, key in enumerate(keys)
} | {" ": (4.5, 4.5, 5, 1.5)}


def numbers(values):
    return " ".join(map(repr, values))


@functools.cache
def session_moves(encoding):
    """A seeded writer's moves on a mail, and the lines that Python's session gives for them."""
    chance, moves, lines, text = random.Random(0), [], [], ""
    mended = []
    endings, slips, shown, behind = itertools.cycle("dp"), dict(SLIPS), "", ""

    def edit(before, after=""):
        nonlocal shown, behind
        shown, behind = before, after
        moves.append(("e", before, after))
        session.edit(before, after)

    def look():
        moves.append(("w", "", ""))
        view = session.wait()
        parts = [view.ghost], view.candidates, [view.correction]
        lines.append(
            "|".join("".join(describe(s, shown, behind, encoding) for s in p) for p in parts)
        )

    def note(kind, number, found, texts=None):
        """Returns the text with the edit applied."""
        moves.append((kind, *(texts or ("x" * number, ""))))
        lines.append(
            f"{hexed(found.text)}{replaced(found, shown, behind, encoding)}" if found else ""
        )
        return shown[: len(shown) - found.replaces] + found.text if found else shown

    def slip(word):
        edit(text + slips.pop(word))
        look()
        note("c", 0, session.pick(0))
        edit(note("s", 0, session.correct()) + " ")
        assert shown == f"{text}{word} "
        edit(note("u", 0, session.undo()))
        look()
        assert note("s", 0, session.correct()) == text + SLIPS[word]

    def take(kind, number):
        found = session.pick(number) if kind == "c" else session.take(number or None)
        written = note(kind, number, found)
        return written[len(text) :] if SESSION_MAIL.startswith(written) else ""

    def tap(sentence, size):
        """On keys of this size, with thumbs that often hit the next one."""
        keys = {key: tuple(size * one for one in place) for key, place in KEYS.items()}
        moves.append(("b", "".join(f"{key}{numbers(at)};" for key, at in keys.items()), ""))
        composer.keyboard = keys
        edit("")
        for meant in sentence:
            key, touch = meant, None
            if meant in keys:
                x, y, *_ = keys[meant]
                touch = chance.gauss(x, 0.3 * size), chance.gauss(y, 0.3 * size)
                key = (
                    meant
                    if meant == " "
                    else min(keys, key=lambda k: math.dist(keys[k][:2], touch))
                )
            look()
            found = session.press(key, touch)
            mended.append(found.replaces > 0 and key != "\b")
            edit(note("k", 0, found, (key, numbers(touch or ()))))

    with ec.Composer(power="saver") as composer:
        session = composer.session(to="Zoë Ek", sender="Sam Reed", candidates=2, correct=True)
        while text != SESSION_MAIL:
            move, taken = chance.random(), ""
            for word in [word for word in slips if SESSION_MAIL.startswith(word, len(text))]:
                slip(word)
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
        assert session.stats.accepted > 5 and session.stats.rejected > len(SLIPS) > len(slips)
        tap("we can talk about the budget 👍\b after lunch, if that works. ", 36)
        tap("please send \bme the report before the meeting ", 0.1)
        assert sum(mended) > 2
        edit("See you at the party toni", "hht, then")
        look()
        note("c", 0, session.pick(0))
        assert lines[-1].endswith(",4-3")
        moves.append(("l", "de-CH", ""))
        session.update(language="de-CH")
        edit("See you at the meetnig")
        look()
        assert not session.view.correction
    return moves, lines
