"""The options of `edge-compose eval --bar`."""

import argparse
from typing import TYPE_CHECKING

from ..shared import checks
from ..shared.errors import InputError
from . import options

if TYPE_CHECKING:
    from ..evaluation.evaluate_bar import Bar

MOST_CANDIDATES = 12  # a draft gives no more
_OF_GHOST_TEXT = "style", "threshold", "min_chars", "max_words", "report", "examples"


def add(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a keyboard's candidate bar, in place of ghost text")
    group.add_argument(
        "--bar", type=int, nargs="?", const=3, metavar="N", help="show N candidates; default: 3"
    )
    corrections = group.add_mutually_exclusive_group()
    corrections.add_argument("--no-correct", action="store_true", help="only complete words")
    corrections.add_argument(
        "--slips",
        type=int,
        nargs="?",
        const=300,
        metavar="N",
        help="also try N words with a slip, and N without; default: 300",
    )


def read(arguments: argparse.Namespace) -> "Bar | None":
    from ..evaluation.evaluate_bar import Bar

    if arguments.bar is None:
        if arguments.no_correct or arguments.slips is not None:
            raise InputError("--no-correct and --slips are for a candidate bar. Add --bar.")
        return None
    misfits = list(options.given(arguments, *_OF_GHOST_TEXT))
    if misfits:
        flag = "--" + misfits[0].replace("_", "-")
        raise InputError(f"{flag} is for ghost text. Leave it out, or leave --bar out.")
    if not 1 <= arguments.bar <= MOST_CANDIDATES:
        raise InputError(f"--bar must be a number from 1 to {MOST_CANDIDATES}.")
    slips = 0 if arguments.slips is None else checks.count("--slips", arguments.slips, 1)
    return Bar(arguments.bar, not arguments.no_correct, slips)
