"""What a profile costs, and what speculative decoding gains. Composers take turns mail by mail.

python benchmarks/memory.py MAIL.jsonl
"""

import argparse
import itertools
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from common import draft_for
from edge_compose import Composer, Stats
from edge_compose.evaluation.typist import type_mail
from edge_compose.mail import Mail, read_mail
from edge_compose.shared import native
from forms import form_mail

LARGE = 10_000
LONG = 3  # words


Setup = tuple[Path | None, bool | str]  # a profile, and the `speculate` hint


@dataclass
class Tally:
    cpu: float = 0
    calls: int = 0
    passes: int = 0
    drafted: int = 0
    used: int = 0
    texts: list[str] = field(default_factory=list)

    def type_whole(self, composer: Composer, mail: Mail) -> None:
        started = time.process_time()
        with draft_for(composer, mail) as draft:
            typed = type_mail(draft, mail.body)
        self._add(started, len(typed.keys), draft.stats, [one.text for one in typed.shown])

    def complete(self, composer: Composer, mail: Mail) -> None:
        """One call after each word, with nothing of the text cached. Long ones count."""
        with draft_for(composer, mail) as holder:
            holder.suggest("A", threshold=1)  # it keeps the context and the examples cached
            for word in re.finditer(r"\w+", mail.body):
                with draft_for(composer, mail) as draft:
                    started = time.process_time()
                    found = draft.suggest(mail.body[: word.end()])
                    if found and len(found.text.split()) >= LONG:
                        self._add(started, 1, draft.stats, [found.text])

    def _add(self, started: float, calls: int, stats: Stats, texts: list[str]) -> None:
        self.cpu += time.process_time() - started
        self.calls += calls
        self.passes += stats.passes
        self.drafted += stats.drafted_tokens
        self.used += stats.drafted_used
        self.texts += texts


@contextmanager
def profile_of(mails: Sequence[Mail]) -> Iterator[Path]:
    """With its keys computed."""
    with tempfile.TemporaryDirectory() as folder:
        native.Store(Path(folder)).learn_all([(m.body, m.subject, "", m.to) for m in mails])
        with Composer(profile=folder, threads=1) as composer:
            while composer._native.has_mail_to_hash():
                time.sleep(0.1)
        yield Path(folder)


@contextmanager
def opened(setups: Mapping[str, Setup]) -> Iterator[dict[str, Composer]]:
    """Each has a copy of its profile, so that their feedback stays apart."""
    with ExitStack() as stack:
        composers = {}
        for name, (profile, speculate) in setups.items():
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            copy = profile and shutil.copytree(profile, scratch / "profile")
            composers[name] = stack.enter_context(
                Composer(profile=copy, threads=1, power="saver", tuning={"speculate": speculate})
            )
        yield composers


def compare(
    setups: Mapping[str, Setup],
    mails: Sequence[Mail],
    add: Callable[[Tally, Composer, Mail], None] = Tally.type_whole,
) -> dict[str, Tally]:
    tallies = {name: Tally() for name in setups}
    with opened(setups) as composers:
        for turn, mail in enumerate(mails):
            for name in list(setups)[:: 1 if turn % 2 else -1]:
                add(tallies[name], composers[name], mail)
    return tallies


def repeated_mail() -> None:
    with profile_of(form_mail(12, new_names=False)) as profile:
        setups: dict[str, Setup] = {
            "off": (profile, False),
            "text": (profile, "text"),
            "keys": (profile, True),
        }
        for title, tallies in (
            ("Long completions", compare(setups, form_mail(2, new_names=True), Tally.complete)),
            ("Typing forms", compare(setups, form_mail(5, new_names=True))),
        ):
            off = tallies["off"]
            for name, tally in tallies.items():
                print(
                    f"{title}, drafting {name}: {tally.calls} calls at "
                    f"{tally.cpu / tally.calls * 1e3:.1f} ms ({off.cpu / tally.cpu:.2f}x as fast), "
                    f"{tally.passes} passes, {tally.used} of {tally.drafted} drafted tokens used, "
                    f"same text: {tally.texts == off.texts}"
                )


def ordinary_mail(learned: Sequence[Mail], typed: Sequence[Mail]) -> None:
    with profile_of(learned) as profile:
        setups = {"none": (None, False), "off": (profile, False), "on": (profile, True)}
        none, off, on = compare(setups, typed).values()
    print(
        f"CPU per key: {on.cpu / on.calls / (none.cpu / none.calls):.2f}x of that with no profile"
    )
    print(
        f"Drafting: {on.cpu / off.cpu:.3f}x the CPU, {on.passes} passes for {off.passes}, "
        f"{on.used} of {on.drafted} drafted tokens used, same text: {on.texts == off.texts}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path, help=f"over {LARGE} mails")
    parser.add_argument("--limit", type=int, default=40, help="mails to type")
    arguments = parser.parse_args()
    repeated_mail()
    mails = list(itertools.islice(read_mail(arguments.mail), LARGE + arguments.limit))
    ordinary_mail(mails[:LARGE], mails[LARGE:])


if __name__ == "__main__":
    main()
