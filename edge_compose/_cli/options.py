"""Options that several commands share."""

import argparse
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .._api.composer import Composer
from .._api.phrases import PhraseSet
from .._api.prepare import prepare
from ..shared import checks
from ..shared.paths import PRESETS, chosen_home

if TYPE_CHECKING:
    from ..mail import Mail, Tally

    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = object

_log = logging.getLogger("edge_compose")


def add_bundle_choice(
    parser: argparse.ArgumentParser, text: str = "default: the default bundle"
) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--bundle", metavar="DIR", help=text)
    either.add_argument("--preset", choices=PRESETS, help="its bundle, built on first use")


def add_bundle_options(parser: argparse.ArgumentParser) -> None:
    add_bundle_choice(parser)
    parser.add_argument("--threads", type=int, metavar="N", help="threads for a pass")


def add_composer_options(parser: argparse.ArgumentParser) -> None:
    add_bundle_options(parser)
    parser.add_argument(
        "--device", default="auto", metavar="NAME", help="auto, cpu, gpu, npu or a provider"
    )


def chosen_bundle(arguments: argparse.Namespace) -> Path | None:
    if arguments.preset:
        return prepare(preset=arguments.preset)
    return None if arguments.bundle is None else checks.path("--bundle", arguments.bundle)


def bundle_folder(arguments: argparse.Namespace) -> Path:
    return chosen_bundle(arguments) or prepare()


def add_profile_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="DIR", help="default: yours, in your data folder")


def profile_folder(arguments: argparse.Namespace) -> Path:
    from platformdirs import user_data_path

    if arguments.profile is not None:
        return checks.folder("--profile", arguments.profile)
    return (chosen_home() or user_data_path("edge_compose", appauthor=False)) / "profile"


def add_draft_options(parser: argparse.ArgumentParser, min_chars: int, style: str) -> None:
    add_composer_options(parser)
    parser.add_argument("--message", metavar="FILE", help="the mail being answered, as .eml")
    add_encoding_option(parser, "a --message that names none")
    parser.add_argument("--subject", metavar="TEXT")
    parser.add_argument("--previous", metavar="TEXT", help="the text being answered")
    parser.add_argument("--to", metavar="NAME", help="the recipients")
    parser.add_argument("--sender", metavar="NAME", help="the writer")
    parser.add_argument("--language", metavar="TAG", help="of the text, such as en or pt-BR")
    add_profile_option(parser)
    parser.add_argument("--private", action="store_true", help="use no profile")
    parser.add_argument("--phrases", metavar="SET", help="a glossary")
    parser.add_argument("--only-phrases", action="store_true", help="suggest only its entries")
    add_gate_options(parser, min_chars, style)


def add_gate_options(parser: argparse.ArgumentParser, min_chars: int, style: str) -> None:
    parser.add_argument("--style", choices=("cautious", "phrase"), help=f"default: {style}")
    parser.add_argument(
        "--no-stock-phrases", action="store_true", help="leave the bundle's everyday phrases out"
    )
    parser.add_argument("--threshold", type=float, metavar="P", help="least confidence, 0 to 1")
    parser.add_argument(
        "--min-chars", type=int, default=min_chars, metavar="N", help=f"default: {min_chars}"
    )
    parser.add_argument("--max-words", type=int, metavar="N", help="default: 8, or 12 in a phrase")


def add_encoding_option(
    parser: argparse.ArgumentParser, what: str = "JSON Lines, and of mail that names none"
) -> None:
    parser.add_argument("--encoding", metavar="NAME", help=f"of {what}, such as windows-1252")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_composer(arguments: argparse.Namespace) -> Composer:
    """It uses the default profile only once `learn` has made one."""
    folder = profile_folder(arguments)
    is_used = not arguments.private and (arguments.profile is not None or folder.is_dir())
    profile = folder if is_used else None
    return Composer(
        chosen_bundle(arguments),
        device=arguments.device,
        threads=arguments.threads,
        profile=profile,
        stock_phrases=not arguments.no_stock_phrases,
    )


def context(arguments: argparse.Namespace) -> dict[str, Any]:
    """Context given as text replaces that of --message."""
    reply = {}
    if arguments.message is not None:
        from ..mail import reply_context

        reply = asdict(reply_context(arguments.message, arguments.encoding))
    phrases = None if arguments.phrases is None else PhraseSet(arguments.phrases)
    own = given(arguments, "subject", "previous", "to", "sender", "language")
    return reply | own | {"phrases": phrases, "only_phrases": arguments.only_phrases}


def read_mailbox(path: Path, arguments: argparse.Namespace, tally: "Tally") -> "Iterator[Mail]":
    """A bad record is a warning."""
    from ..mail import read_mail

    def warn(fault: Exception) -> None:
        _log.warning("Skipped: %s", fault)

    return read_mail(path, warn, encoding=arguments.encoding, tally=tally)


def adapter_folder(arguments: argparse.Namespace) -> Path | None:
    from edge_compose_export import adapter

    if arguments.adapter == "default":
        return adapter.DEFAULT
    return None if arguments.adapter is None else checks.path("--adapter", arguments.adapter)


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
