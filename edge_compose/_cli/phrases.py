"""edge-compose phrases"""

import argparse
import itertools
import json

from .._api.phrases import PhraseSet
from ..shared import checks
from ..shared.errors import InputError
from ..shared.progress import Progress
from . import options
from .output import say
from .plural import counted


def _character(text: str) -> str:
    text = "\t" if text in ("tab", "\\t") else text
    if text != "none" and (len(text) != 1 or text in '"\r\n '):
        raise argparse.ArgumentTypeError("give one character such as ;, or the word tab or none")
    return text


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("phrases", help="build a phrase set from a list or a CSV column")
    parser.add_argument("file", metavar="FILE", help="one phrase a line, or .csv or .tsv")
    parser.add_argument("-o", "--output", required=True, metavar="SET", help="the file to write")
    parser.add_argument("--column", metavar="NAME", help="a table's header, or a number from 1")
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row is one; a table needs this, or a header as --column",
    )
    parser.add_argument(
        "--delimiter",
        type=_character,
        metavar="C",
        help="between cells: a character, `tab` or `none` (default: a comma, or a tab in .tsv)",
    )
    parser.add_argument("--totals", choices=("skip", "keep"), help="a table's rows such as Total")
    options.add_encoding_option(parser, "a file that is not UTF-8")
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from .phrase_list import Layout, read_phrases

    source = checks.path("FILE", arguments.file)
    output = checks.path("--output", arguments.output)
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError("The set would replace its own list. Give --output another name.")
    layout = Layout(
        arguments.column,
        arguments.header,
        arguments.delimiter,
        arguments.totals,
        arguments.encoding,
    )
    phrases = read_phrases(source, layout)
    first = next(phrases, None)
    if first is None:
        raise InputError(f"{source} holds no phrase. Write one on each line.")
    built = PhraseSet.build(Progress().count("Reading", itertools.chain([first], phrases)), output)
    size = output.stat().st_size
    if arguments.json:
        say(json.dumps({"set": str(output), "entries": len(built), "bytes": size}))
    else:
        say(f"Wrote {output}: {counted(len(built), 'entry', 'entries')}, {size:,} bytes.")
