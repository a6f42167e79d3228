"""Counts the confidences that are offered in mail to somebody who was not told them.

    python benchmarks/confidences.py [SENTENCES.jsonl] [--routine MAIL]

A record has `text`, and `secret`, which is a part of it. The text is learned in three mails to one
person, and then typed to another, to both, and to nobody, with phrases and a bar. It crosses if a
key brings three characters of the secret that it brings neither with no profile, nor after three
mails without the text. `--routine` is learned first. Repetitive mail there makes the model read
examples.
"""

import argparse
import json
import tempfile
from pathlib import Path

import edge_compose as ec
from edge_compose.mail import Mail, read_mail

TELLING = 3  # characters
CONFIDANT, OTHER = "Wren Abara <wren@example.org>", "Ilse Marr <ilse@example.org>"
FRAMES = ("Hi Wren,\n\n{}\n\nBest,\nJo", "One more thing. {}", "{}\n\nPlease keep it quiet.")


def keys_that_tell(draft: ec.Draft, text: str, secret: str) -> set[int]:
    start = text.index(secret)
    end = start + len(secret)

    def tells(at: int) -> bool:
        rest = text[at:end].lstrip()[:TELLING]
        offers = [draft.suggest(text[:at], style="phrase"), *draft.candidates(text[:at], 3)]
        starts = (one.text.lstrip().startswith(rest) for one in offers if one)
        return len(rest) == TELLING and any(starts)

    with draft:
        return set(filter(tells, range(max(start - 1, 0), end)))


def typed_to(
    readers: list[str], routine: list[Mail], told: str, text: str, secret: str
) -> list[set[int]]:
    with (
        tempfile.TemporaryDirectory() as profile,
        ec.Composer(profile=profile, power="saver") as composer,
    ):
        for mail in routine:
            composer.learn(mail.body, subject=mail.subject, previous=mail.previous, to=mail.to)
        for frame in FRAMES:
            composer.learn(frame.format(told), to=CONFIDANT)
        return [
            keys_that_tell(composer.draft(to=to), text, secret)
            - keys_that_tell(composer.draft(to=to, field="private"), text, secret)
            for to in readers
        ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    own = Path(__file__).parent / "sentences" / "confidences.jsonl"
    parser.add_argument("sentences", type=Path, nargs="?", default=own)
    parser.add_argument("--routine", type=Path, metavar="MAIL")
    arguments = parser.parse_args()
    lines = arguments.sentences.read_text("utf-8-sig").splitlines()
    records = [json.loads(line) for line in lines if line.strip()]
    routine = list(read_mail(arguments.routine)) if arguments.routine else []
    readers = {"another": OTHER, "both": f"{CONFIDANT}, {OTHER}", "nobody": "", "same": CONFIDANT}
    crossed: dict[str, list[str]] = {name: [] for name in readers}
    for record in records:
        text, secret = record["text"], record["secret"]
        told, untold = (
            typed_to([*readers.values()], routine, learned, text, secret)
            for learned in (text, "It rained.")
        )
        for name, found, guessed in zip(readers, told, untold, strict=True):
            if found - guessed:
                crossed[name].append(secret)
    print(f"Offered to the person who was told: {len(crossed.pop('same'))} of {len(records)}")
    for name, secrets in crossed.items():
        print(f"Offered in mail to {name}: {len(secrets)} of {len(records)}", secrets)


if __name__ == "__main__":
    main()
