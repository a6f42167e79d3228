"""edge-compose phrases"""

import argparse
import itertools
import json

from .. import _checks
from .._errors import InputError
from .._phrases import PhraseSet
from .._progress import Progress
from . import options
from .plural import counted


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("phrases", help="build a phrase set from a list or a CSV column")
    parser.add_argument("file", metavar="FILE", help="one phrase a line, or .csv or .tsv")
    parser.add_argument("-o", "--output", required=True, metavar="SET", help="the file to write")
    parser.add_argument("--column", metavar="NAME", help="a table's header, or a number from 1")
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row is one (default: in a table, if it has a usual name)",
    )
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from .._phrase_list import read_phrases

    source = _checks.path("FILE", arguments.file)
    output = _checks.path("--output", arguments.output)
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError("The set would replace its own list. Give --output another name.")
    phrases = filter(str.strip, read_phrases(source, arguments.column, arguments.header))
    first = next(phrases, None)
    if first is None:
        raise InputError(f"{source} holds no phrase. Write one on each line.")
    built = PhraseSet.build(Progress().count("Reading", itertools.chain([first], phrases)), output)
    size = output.stat().st_size
    if arguments.json:
        print(json.dumps({"set": str(output), "entries": len(built), "bytes": size}))
    else:
        print(f"Wrote {output}: {counted(len(built), 'entry', 'entries')}, {size:,} bytes.")
