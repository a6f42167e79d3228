"""Memory, idling, a sliding excerpt and deadlines, with one thread. Linux only."""

import random
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import edge_compose
from common import draft_for, read_arguments
from edge_compose.mail import Mail

PACE_SECONDS = 0.12
SPAN = 500  # keys, for the sliding excerpt


def cpu_ms_per_key(draft: edge_compose.Draft, texts: Iterable[str], pace: float) -> float:
    first, *others = texts
    draft.suggest(first)
    start = time.process_time()
    for text in others:
        draft.suggest(text)
        time.sleep(pace)
    return (time.process_time() - start) * 1e3 / len(others)


def report_excerpt(composer: edge_compose.Composer, text: str) -> None:
    """The same keys, as a draft of their own and at the end of a long one."""
    start = text.index(". ", 2000) + 2
    ends = range(start, start + SPAN)
    for pace in (0, PACE_SECONDS):
        composer.power = "balanced" if pace else "saver"
        costs = []
        for texts in ([text[start:end] for end in ends], [text[end - 1000 : end] for end in ends]):
            with composer.draft() as draft:
                costs.append(cpu_ms_per_key(draft, texts, pace))
        short, sliding = costs
        print(
            f"Sliding excerpt, {composer.power}: {sliding:.1f} ms a key, "
            f"{sliding / short:.2f}x a short draft's"
        )


def edits(body: str, other: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    """The text before and after the cursor at each step."""
    text, cursor = "", 0
    for key in body:
        roll = chance.random()
        if roll < 0.03:
            for _ in range(min(chance.randint(2, 15), cursor)):
                text, cursor = text[: cursor - 1] + text[cursor:], cursor - 1
                yield text[:cursor], text[cursor:]
        elif roll < 0.05:
            cursor = chance.choice([len(text), *(m.start() for m in re.finditer(" ", text))])
        elif roll < 0.06:
            key = other[(start := chance.randrange(len(other))) : start + chance.choice([80, 5000])]
        text, cursor = text[:cursor] + key + text[cursor:], cursor + len(key)
        yield text[:cursor], text[cursor:]


def report_deadlines(composer: edge_compose.Composer, mails: list[Mail], text: str) -> None:
    composer.power = "balanced"
    times, missed, chance = [], 0, random.Random(0)
    for mail in mails:
        with draft_for(composer, mail) as draft:
            for before, after in edits(mail.body, text, chance):
                start = time.perf_counter()
                draft.suggest(before, after=after, deadline_ms=50)
                times.append((time.perf_counter() - start) * 1e3)
            missed += draft.stats.deadlines_missed
    print(
        f"Editing with deadline_ms=50: {len(times)} calls, {missed} at the deadline, "
        f"the longest {max(times):.1f} ms"
    )


def report_idle(composer: edge_compose.Composer) -> None:
    with composer.draft() as draft:
        draft.request("Thank you for the").result()
        time.sleep(1)
        start = time.process_time()
        time.sleep(5)
        print(f"Idle: {(time.process_time() - start) / 5:.4%} of a core")


def report_memory(composer: edge_compose.Composer, text: str) -> None:
    drafts = [composer.draft(previous=text[at:]) for at in range(0, 1200, 100)]
    for draft in drafts:
        draft.candidates(text[:850])
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    peak, private = (int(status[name]) / 1024 for name in ("VmHWM", "RssAnon"))
    print(f"With a full tree: peak RSS {peak:.0f} MiB, {private:.0f} MiB private")


def main() -> None:
    bundle, mails = read_arguments(__doc__, limit=40)
    text = "\n\n".join(mail.body for mail in mails)
    with edge_compose.Composer(bundle, threads=1) as composer:
        report_memory(composer, text)
        report_idle(composer)
        report_excerpt(composer, text)
        report_deadlines(composer, mails[:10], text)


if __name__ == "__main__":
    main()
