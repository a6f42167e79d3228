"""edge-compose pack"""

import argparse
import json

from ..shared import checks
from . import options
from .output import say


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("pack", help="write the C SDK, with a bundle, to a folder")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the SDK's folder")
    options.add_bundle_choice(parser)
    parser.add_argument(
        "--standalone", action="store_true", help="without ONNX Runtime: for the CPU only"
    )
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from .sdk_packing import pack

    output = checks.folder("--output", arguments.output)
    pack(options.bundle_folder(arguments), output, standalone=arguments.standalone)
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    if arguments.json:
        say(json.dumps({"sdk": str(output), "bytes": size}))
    else:
        say(f"Wrote {output} ({size / 1e6:.0f} MB). Its README.md builds the example.")
