"""How long `session.press` takes while the worker is busy, against one pass of the model.

Mail is typed with touches that scatter, so some hit the wrong key. Each key comes at a random
moment of the work that the key before it has started. Passes are timed between the mails.
"""

import random
import statistics
import time

import edge_compose
from common import read_arguments
from edge_compose._cli.bench_times import median_ms
from passes import passes_of

KEYS_A_MAIL = 300
SPREAD = 0.3  # of a touch, in key widths
LONGEST_PAUSE = 3  # between two keys, in passes
KEYBOARD = {
    key: (column + row / 2, 1.5 * row, 1.0, 1.5)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
} | {" ": (4.5, 4.5, 5.0, 1.5)}


def tap(meant: str, chance: random.Random) -> tuple[str, tuple[float, float] | None]:
    if meant not in KEYBOARD:
        return meant, None
    x, y = (chance.gauss(centre, SPREAD) for centre in KEYBOARD[meant][:2])
    hit = (
        key
        for key, (across, down, width, height) in KEYBOARD.items()
        if abs(x - across) <= width / 2 and abs(y - down) <= height / 2
    )
    return next(hit, meant), (x, y)


def main() -> None:
    bundle, mails = read_arguments(__doc__, limit=20)
    one_pass, chance = passes_of(bundle, "builtin"), random.Random(0)
    pass_times, busy_times, mends = [], [], 0
    with edge_compose.Composer(bundle, threads=1, keyboard=KEYBOARD) as composer:
        for mail in mails:
            pass_times.append(median_ms(one_pass, 21))
            with composer.session(correct=True, candidates=3, previous=mail.previous) as session:
                text = ""
                for meant in mail.body[:KEYS_A_MAIL]:
                    if not (meant.isprintable() or meant == "\n"):
                        continue
                    key, touch = tap(meant, chance)
                    time.sleep(chance.uniform(0, LONGEST_PAUSE * pass_times[-1] / 1000))
                    is_busy = session.view.pending
                    start = time.perf_counter()
                    edit = session.press(key, touch)
                    if is_busy:
                        busy_times.append(1000 * (time.perf_counter() - start))
                    mends += edit.replaces > 0
                    text = text[: len(text) - edit.replaces] + edit.text
                    session.edit(text)
    pass_ms, percentiles = statistics.median(pass_times), statistics.quantiles(busy_times, n=100)
    print(f"{len(busy_times)} keys found the worker busy. {mends} of all keys made a correction.\n")
    print("| | ms | Passes |\n|---|--:|--:|")
    rows = {"One pass": pass_ms, "`press`, p50": percentiles[49], "`press`, p99": percentiles[98]}
    for name, ms in rows.items():
        print(f"| {name} | {ms:.3f} | {ms / pass_ms:.4f} |")


if __name__ == "__main__":
    main()
