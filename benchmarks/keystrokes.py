"""Types mail key by key through anything that has edge_compose's draft, suggest and accept.

A suggestion is asked for before every key. It is taken, for one key, if all of it is what the
writer typed next and it stops at the end of a word. Any other that is shown counts as wrong.
"""

import re
import threading
import time
from dataclasses import dataclass, field, fields
from itertools import accumulate
from typing import Any

Mail = dict[str, str]

# Chinese and Japanese have no spaces, so they may be cut anywhere.
_SPACED_LETTER = r"[^\W_\u2e80-\u9fff]"
_WORD_GOES_ON = re.compile(f"(?<={_SPACED_LETTER})['’]?{_SPACED_LETTER}")


@dataclass
class Tally:
    characters: int = 0
    keys: int = 0
    shown: int = 0
    taken: int = 0
    passes: int = 0
    cpu_seconds: float = 0.0  # of the whole process: context and look-ahead count
    driver_seconds: float = 0.0  # for a peer, the time outside its own calls
    # Wall time of suggest(), without each mail's first call, which waits for the context.
    latencies_ms: list[float] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def figures(self) -> dict[str, float]:
        ordered = sorted(self.latencies_ms) or [0.0]
        keys = max(self.keys, 1)
        return {
            "saved": (self.characters - self.keys) / max(self.characters, 1),
            "precision": self.taken / max(self.shown, 1),
            **{f"p{rank}_ms": ordered[len(ordered) * rank // 100] for rank in (50, 90, 99)},
            "cpu_ms": self.cpu_seconds * 1e3 / keys,
            "passes": self.passes / keys,
            "driver_ms": self.driver_seconds * 1e3 / keys,
        }


def context_of(mail: Mail) -> Mail:
    return {name: mail.get(name, "") for name in ("subject", "previous", "to")}


def open_draft(composer: Any, mail: Mail) -> Any:
    return composer.draft(**context_of(mail))


def type_mail(composer: Any, mail: Mail, pace_ms: float = 0.0) -> Tally:
    body, typed = mail["body"], ""
    tally = Tally(characters=len(body))
    cpu_before = time.process_time()
    with open_draft(composer, mail) as draft:
        while typed != body:
            asked = time.perf_counter()
            suggestion = draft.suggest(typed)
            if typed:
                tally.latencies_ms.append((time.perf_counter() - asked) * 1e3)
            tally.keys += 1
            tally.shown += suggestion is not None
            if suggestion is not None and _is_whole_words_of(body, typed + suggestion.text):
                tally.taken += 1
                draft.accept(suggestion)
                typed += suggestion.text
            else:
                typed = body[: len(typed) + 1]
            if (pause := asked + pace_ms / 1e3 - time.perf_counter()) > 0:
                time.sleep(pause)
        tally.passes = draft.stats.passes
    tally.cpu_seconds = time.process_time() - cpu_before
    return tally


def type_into_session(composer: Any, mail: Mail, pace_ms: float) -> Tally:
    """A key's time is until the host hears of ghost text, or that there is none.

    The typist reads the whole phrase. It takes all of it if that is right, else a right first word.
    """
    body, typed = mail["body"], ""
    tally = Tally(characters=len(body))
    cpu_before, changed = time.process_time(), threading.Event()
    with composer.session(on_change=lambda _: changed.set(), **context_of(mail)) as session:
        while typed != body:
            asked = time.perf_counter()
            session.edit(typed)
            while (view := session.view).pending and not view.ghost:
                changed.wait()
                changed.clear()
            if typed:
                tally.latencies_ms.append((time.perf_counter() - asked) * 1e3)
            ghost = session.wait().ghost
            starts = accumulate(ghost.words if ghost else ())
            right = [_is_whole_words_of(body, typed + start) for start in starts]
            tally.keys += 1
            tally.shown += ghost is not None
            if right and right[0]:
                tally.taken += right[-1]
                typed += session.take(None if right[-1] else 1).text
            else:
                typed = body[: len(typed) + 1]
            time.sleep(max(asked + pace_ms / 1e3 - time.perf_counter(), 0))
        tally.passes = session.stats.passes
    tally.cpu_seconds = time.process_time() - cpu_before
    return tally


def first_answer_ms(composer: Any, mail: Mail) -> float:
    opened = time.perf_counter()
    with open_draft(composer, mail) as draft:
        draft.suggest("")
        return (time.perf_counter() - opened) * 1e3


def _is_whole_words_of(body: str, start: str) -> bool:
    return body.startswith(start) and not _WORD_GOES_ON.match(body, len(start))
