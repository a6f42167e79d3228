"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING, Any, TypeAlias

from .._composer import Composer
from .._draft import Draft

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = object


def add_composer_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bundle", metavar="DIR", help="default: the default bundle")
    parser.add_argument("--threads", type=int, metavar="N", help="threads for a pass")


def add_draft_options(parser: argparse.ArgumentParser, min_chars: int) -> None:
    add_composer_options(parser)
    parser.add_argument("--message", metavar="FILE", help="the mail being answered, as .eml")
    parser.add_argument("--subject", metavar="TEXT")
    parser.add_argument("--previous", metavar="TEXT", help="the text being answered")
    parser.add_argument("--to", metavar="NAME", help="the recipients")
    add_gate_options(parser, min_chars)


def add_gate_options(parser: argparse.ArgumentParser, min_chars: int) -> None:
    parser.add_argument("--threshold", type=float, metavar="P", help="least confidence, 0 to 1")
    parser.add_argument(
        "--min-chars", type=int, default=min_chars, metavar="N", help="default: %(default)s"
    )
    parser.add_argument("--max-words", type=int, metavar="N", help="default: 8")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_composer(arguments: argparse.Namespace) -> Composer:
    return Composer(arguments.bundle, threads=arguments.threads)


def open_draft(composer: Composer, arguments: argparse.Namespace) -> Draft:
    """Context given as text replaces that of --message."""
    message = arguments.message
    draft = composer.draft() if message is None else composer.draft_reply(message)
    draft.update(**given(arguments, "subject", "previous", "to"))
    return draft


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
