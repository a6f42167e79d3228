"""The `edge-compose` command. Each module here adds its commands and sets their `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..shared.errors import EdgeComposeError, InputError
from . import (
    adapt,
    build,
    demo,
    devices,
    editor,
    measure,
    memory,
    pack,
    phrases,
    profile,
    serve,
    suggest,
)
from .output import log_to_stderr, say

_MODULES = (
    suggest,
    editor,
    demo,
    serve,
    memory,
    profile,
    phrases,
    build,
    adapt,
    measure,
    devices,
    pack,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments"):  # they may be the user's text
            message = "There is an unknown option or an extra argument; quote text that has spaces"
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="edge-compose", description="Sentence completion on this device.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _MODULES:
        module.add_parser(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    log_to_stderr()
    # Its retries and hints would bury the one line that says what went wrong.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        arguments = _parser().parse_args(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (EdgeComposeError, OSError) as error:
        say(f"edge-compose: {error}".replace("\n", " "), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
