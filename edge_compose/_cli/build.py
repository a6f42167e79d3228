"""edge-compose prepare, and edge-compose export"""

import argparse
import json
from dataclasses import asdict

from .. import _checks
from .._prepare import prepare
from .._progress import Progress
from . import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("prepare", help="download and build the default bundle")
    options.add_json_option(parser)
    parser.set_defaults(run=run_prepare)

    parser = commands.add_parser("export", help="turn a Llama-family model into a bundle")
    parser.add_argument("model", metavar="MODEL", help="a hub name or a local folder")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the bundle's folder")
    parser.add_argument("--revision", help="a commit, branch or tag on the hub")
    options.add_json_option(parser)
    parser.set_defaults(run=run_export)


def run_prepare(arguments: argparse.Namespace) -> None:
    bundle = prepare()
    print(json.dumps({"bundle": str(bundle)}) if arguments.json else bundle)


def run_export(arguments: argparse.Namespace) -> None:
    from edge_compose_export.export import Recipe, export

    output = _checks.path("--output", arguments.output)
    fidelity = export(Recipe(arguments.model, arguments.revision), output, Progress())
    size = sum(file.stat().st_size for file in output.iterdir())
    if arguments.json:
        print(json.dumps({"bundle": str(output), "bytes": size, "fidelity": asdict(fidelity)}))
    else:
        print(
            f"Wrote {output} ({size / 1e6:.0f} MB). Against float32: perplexity "
            f"{fidelity.perplexity:.2f} for {fidelity.float32_perplexity:.2f}, KL {fidelity.kl:.4f}."
        )
