"""The calls that calls.py times, as steps that any host can play.

A driver keeps a composer, one field and that field's text. Its steps are these:

    open PROFILE POWER KEY...   close        draft CONTEXT    session CONTEXT BAR    leave
    write TEXT                  suggest      rank OPTION...   edit                   wait
    press KEY X Y               apply        sleep MS
    learn CONTEXT TEXT          forget TEXT  merge PATH

CONTEXT is the subject, the mail being answered and the recipients. `write` adds to the text,
`apply` does to it what `press` gave, and `edit` reports it. The step `start` is a new process.
"""

import functools
import itertools
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import edge_compose as ec
from edge_compose.mail import Mail
from edge_compose.shared import native

Step = tuple[str | float | Path, ...]  # its name, and its arguments

TYPED_MAILS = 4
OTHER_MAILS = 100  # in a small profile, and in a small export
LONG_TEXT = 1_000_000  # characters
FULL_PROFILE = 8 << 20  # bytes
SPREAD = 0.3  # of a touch, in key widths
KEYBOARD = {
    key: (column + row / 2, 1.5 * row, 1.0, 1.5)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
} | {" ": (4.5, 4.5, 5.0, 1.5)}
PLACES = [key + " ".join(map(str, place)) for key, place in KEYBOARD.items()]


@dataclass(frozen=True)
class Turn:
    """What a host plays in one go. With no `timed` step, it only prepares the next."""

    steps: Sequence[Step]
    timed: Sequence[str] = ()


@dataclass(frozen=True)
class Case:
    call: str
    input: str
    turns: Callable[[], Iterator[Turn]]
    is_typing: bool = False
    """Hosts take turns key by key, and each may finish looking ahead."""
    is_racing: bool = False
    """Its answers depend on the pace."""
    keeps_draft: bool = False
    """It is left out for a host that has none."""


def _context(mail: Mail) -> tuple[str, str, str]:
    return mail.subject, mail.previous, mail.to


def _press(meant: str, chance: random.Random) -> list[Step]:
    x, y = (chance.gauss(centre, SPREAD) for centre in KEYBOARD.get(meant, KEYBOARD[" "])[:2])
    hit = (
        key
        for key, (across, down, width, height) in KEYBOARD.items()
        if meant in KEYBOARD and abs(x - across) <= width / 2 and abs(y - down) <= height / 2
    )
    return [("press", next(hit, meant), x, y), ("apply",), ("edit",), ("wait",)]


def _key_turns(call: str, keys: str) -> Iterator[Turn]:
    chance = random.Random(0)
    if call == "busy":
        for first, second in zip(keys[::2], keys[1::2], strict=False):
            pause: Step = "sleep", chance.randint(0, 5)
            yield Turn([("write", first), ("edit",), pause, *_press(second, chance)], ["press"])
        return
    for key in keys:
        if call == "suggest":
            yield Turn([("write", key), ("suggest",)], ["suggest"])
        elif call == "press":
            yield Turn(_press(key, chance), ["press"])
        else:
            yield Turn([("write", key), ("edit",), ("wait",)], ["edit", "wait"])


class Script:
    """The last mails are typed, and those before them are learned."""

    def __init__(self, mails: Sequence[Mail], keys: int, scratch: Path) -> None:
        self._keys, self._scratch = keys, scratch
        self._typed = [mail for mail in mails if len(mail.body) > 60 + keys][-TYPED_MAILS:]
        self._earlier = [mail for mail in mails if mail not in self._typed]
        if len(self._typed) < TYPED_MAILS or len(self._earlier) < 2 * OTHER_MAILS:
            raise ValueError("It needs over 200 mails, and four that are longer than --keys.")
        text = "\n\n".join(mail.body for mail in self._earlier)
        # One letter that is not ASCII, as most long texts have.
        self._long = ("é" + text * (LONG_TEXT // len(text) + 1))[:LONG_TEXT] + "\n\n"
        self._words = Counter(re.findall(r"\b[a-z]{2,}\b", text))
        names = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}\b", text[:20_000]))
        self._names = [name for name, _ in names.most_common(3)]

    def cases(self) -> Iterator[Case]:
        def case(
            call: str, size: str, turns: Callable[..., Iterator[Turn]], *given: object, **how: bool
        ) -> Case:
            return Case(call, size, functools.partial(turns, *given), **how)

        yield case("suggest", "a new text", self._completing, is_typing=True)
        for call in "suggest", "session", "bar", "press":
            how = {"is_typing": True, "keeps_draft": call == "suggest"}
            yield case(call, "a key of a mail", self._typing, call, "", **how)
            yield case(call, "a key after 1 MB", self._typing, call, self._long, **how)
        yield case("press", "amid a pass", self._typing, "busy", "", is_typing=True, is_racing=True)
        for options in 20, 256:
            yield case("rank", f"{options} options", self._ranking, options, is_typing=True)
        for call, turns in (
            ("learn", self._learning),
            ("forget", self._forgetting),
            ("merge", self._merging),
        ):
            yield case(call, f"{OTHER_MAILS} mails", turns, "small")
            yield case(call, "a full profile", turns, "full")
        for call, turns in (
            ("composer", self._opening),
            ("draft", self._replying),
            ("start", self._starting),
        ):
            yield case(call, "no profile", turns, "")
            yield case(call, "a full profile", turns, "full")

    def _typing(self, call: str, lead: str) -> Iterator[Turn]:
        yield Turn([("open", "", "balanced", *PLACES)])
        for mail in self._typed[: 1 if lead else None]:
            start: Step = "write", lead + mail.body[:40]
            if call == "suggest":
                yield Turn([("draft", *_context(mail)), start, ("suggest",)])
            else:
                bar = 0 if call == "session" else 3
                yield Turn([("session", *_context(mail), bar), start, ("edit",), ("wait",)])
            yield from _key_turns(call, re.sub(r"\s", " ", mail.body[40 : 40 + self._keys]))
            yield Turn([("leave",)])
        yield Turn([("close",)])

    def _completing(self) -> Iterator[Turn]:
        yield Turn([("open", "", "saver")])
        for mail in self._typed:
            steps: list[Step] = [
                ("draft", *_context(mail)),
                ("write", mail.body[:40]),
                ("suggest",),
            ]
            yield Turn([*steps, ("leave",)], ["draft", "suggest"])
        yield Turn([("close",)])

    def _ranking(self, count: int) -> Iterator[Turn]:
        words, chance = sorted(self._words), random.Random(0)
        mail = self._typed[0]
        first, *others = re.findall(r"\S+\s*", mail.body)[: 3 + 120 // count]
        yield Turn([("open", "", "balanced"), ("draft", *_context(mail))])
        yield Turn([("write", first), ("rank", "the")])
        for word in others:
            yield Turn([("write", word), ("rank", *chance.sample(words, count))], ["rank"])
        yield Turn([("leave",), ("close",)])

    def _learning(self, size: str) -> Iterator[Turn]:
        yield Turn([self._open(size)])
        for turn, mail in itertools.product(range(5), self._typed):
            again = f"{mail.subject} {'again ' * turn}", mail.previous, mail.to
            yield Turn([("learn", *again, mail.body)], ["learn"])
        yield Turn([("close",)])

    def _forgetting(self, size: str) -> Iterator[Turn]:
        yield Turn([self._open(size)])
        for name in self._names:
            yield Turn([("forget", name)], ["forget"])
        yield Turn([("close",)])

    def _merging(self, size: str) -> Iterator[Turn]:
        """An export of that size, into a small profile of other mail."""
        export = self._scratch / f"{size}.jsonl"
        if not export.exists():
            ec.Profile(self._profile(size)).export(export)
        for _ in range(2):
            yield Turn([self._open("other")])
            yield Turn([("merge", str(export))], ["merge"])
            yield Turn([("close",)])

    def _opening(self, size: str) -> Iterator[Turn]:
        for _ in range(3):
            yield Turn([self._open(size)], ["open"])
            yield Turn([("close",)])

    def _first_answer(self, mail: Mail) -> list[Step]:
        return [("session", *_context(mail), 0), ("write", mail.body[:10]), ("edit",), ("wait",)]

    def _replying(self, size: str) -> Iterator[Turn]:
        yield Turn([self._open(size)])
        for mail in self._typed:
            yield Turn(self._first_answer(mail), ["session", "edit", "wait"])
            yield Turn([("leave",)])
        yield Turn([("close",)])

    def _starting(self, size: str) -> Iterator[Turn]:
        for _ in range(3):
            steps = [("start",), self._open(size), *self._first_answer(Mail(body="Please let"))]
            yield Turn(steps, [str(step[0]) for step in steps])
            yield Turn([("leave",), ("close",)])

    def _open(self, size: str) -> Step:
        # Otherwise the model would read the profile's mail for minutes.
        return "open", size and self._profile(size), "saver"

    def _profile(self, size: str) -> Path:
        folder = self._scratch / size
        if not folder.exists():
            mails = {
                "small": self._earlier[:OTHER_MAILS],
                "other": self._earlier[-OTHER_MAILS:],
                "full": self._earlier,
            }[size]
            store = native.Store(folder)
            # Where the mail is too little, it is learned again under other subjects.
            for turn in itertools.count():
                store.learn_all([(m.body, m.subject + " again" * turn, "", m.to) for m in mails])
                if size != "full" or (turn + 1) * sum(len(m.body) for m in mails) > FULL_PROFILE:
                    break
        return folder
