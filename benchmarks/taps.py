"""How many words stay wrong when simulated thumbs type mail through `session.press`.

Each mail has its own thumbs and shape of keys. Nobody deletes or picks, and case is ignored. The
same mail is also typed with no missed key, to see what corrections do to right text.
"""

import difflib
import random
from collections import Counter
from collections.abc import Sequence

import edge_compose
from common import read_arguments
from edge_compose_export.ranker.writers import Point, Thumbs

KEYS_A_MAIL = 200


def typed(composer: edge_compose.Composer, taps: Sequence[tuple[str, Point | None]]) -> str:
    text = ""
    with composer.session(correct=True) as session:
        for key, touch in taps:
            session.wait()
            edit = session.press(key, touch)
            session.edit(text := text[: len(text) - edit.replaces] + edit.text)
    return text


def wrong_words(text: str, meant: str) -> int:
    matcher = difflib.SequenceMatcher(None, text.lower().split(), meant.lower().split(), False)
    return sum(
        max(end - begin, other_end - other_begin)
        for change, begin, end, other_begin, other_end in matcher.get_opcodes()
        if change != "equal"
    )


def main() -> None:
    bundle, mails = read_arguments(__doc__, 100)
    chance, words = random.Random(0), 0
    wrong: Counter[str] = Counter()
    with edge_compose.Composer(bundle, threads=1, power="saver") as composer:
        for mail in mails:
            meant = " ".join(mail.body[:KEYS_A_MAIL].split()[:-1]) + " "
            thumbs = Thumbs.drawn(chance)
            composer.keyboard = thumbs.keys
            taps = [thumbs.tap(key, chance) for key in meant]
            exact = [(key, thumbs.touch_on(key, chance)) for key in meant]
            results = {
                "As tapped": "".join(key for key, _ in taps),
                "With touches": typed(composer, taps),
                "Without touches": typed(composer, [(key, None) for key, _ in taps]),
                "No key missed, with touches": typed(composer, exact),
            }
            wrong.update({name: wrong_words(text, meant) for name, text in results.items()})
            words += len(meant.split())
    print(f"| Of {words:,} words | Wrong |\n|---|--:|")
    for name, count in wrong.items():
        print(f"| {name} | {count / words:.1%} |")


if __name__ == "__main__":
    main()
