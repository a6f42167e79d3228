"""edge-compose try"""

import argparse
import sys

from ..shared.errors import InputError
from . import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("try", help="type in a terminal editor with ghost text")
    options.add_draft_options(parser, min_chars=3, style="phrase")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("`try` needs a terminal. Use `edge-compose suggest` in a script.")
    from .ghost_text import Editor

    limits = options.given(arguments, "style", "threshold", "min_chars", "max_words")
    with options.open_composer(arguments) as composer:
        Editor(composer, **limits, **options.context(arguments)).application.run()
