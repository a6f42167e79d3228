"""edge-compose pack"""

import argparse
import json

from .._api.prepare import prepare
from ..shared import checks
from ..shared.errors import InputError
from . import options
from .output import say

# What a writer does with the file.
_INSTALLING = {
    "chromium": "Unzip it, and choose Load unpacked on chrome://extensions, in developer mode.",
    "firefox": "Firefox needs it signed, or unsigned add-ons allowed: see docs/extension.md.",
    "thunderbird": "In Add-ons and Themes, choose Install Add-on From File.",
}


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("pack", help="write the C SDK or the extension, with a bundle")
    parser.add_argument(
        "-o", "--output", required=True, metavar="PATH", help="the SDK's folder, or FILE.zip"
    )
    options.add_bundle_choice(parser, "default: the default bundle, or mobile in an extension")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--standalone", action="store_true", help="without ONNX Runtime: for the CPU only"
    )
    either.add_argument("--extension", choices=_INSTALLING, help="the extension for this program")
    parser.add_argument(
        "--package", metavar="DIR", help="the built npm package, for an extension (default: web)"
    )
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    (_pack_extension if arguments.extension else _pack_sdk)(arguments)


def _pack_sdk(arguments: argparse.Namespace) -> None:
    from .sdk_packing import pack

    if arguments.package is not None:
        raise InputError("--package is only for an extension. Add --extension, or leave it out.")
    output = checks.folder("--output", arguments.output)
    pack(options.bundle_folder(arguments), output, standalone=arguments.standalone)
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    if arguments.json:
        say(json.dumps({"sdk": str(output), "bytes": size}))
    else:
        say(f"Wrote {output} ({size / 1e6:.0f} MB). Its README.md builds the example.")


def _pack_extension(arguments: argparse.Namespace) -> None:
    from .extension_packing import check_output, pack, read_extension

    # Both may fail, and the bundle may take minutes to build.
    output = checks.path("--output", arguments.output)
    check_output(output)
    package = checks.path("--package", "web" if arguments.package is None else arguments.package)
    files = read_extension(package, arguments.extension)
    size = pack(files, options.chosen_bundle(arguments) or prepare(preset="mobile"), output)
    if arguments.json:
        say(json.dumps({"extension": str(output), "bytes": size}))
    else:
        say(f"Wrote {output} ({size / 1e6:.0f} MB). {_INSTALLING[arguments.extension]}")
