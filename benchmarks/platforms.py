"""Checks that another platform shows the same ghost text and candidates as this one."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import edge_compose
from common import first_keys
from edge_compose._cli.demo_server import as_one_file

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--keys", type=int, default=500, help="default: %(default)s")
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--wine", metavar="PYTHON.EXE", help="default: WebAssembly in Node")
    arguments = parser.parse_args()
    mails = json.dumps(first_keys(arguments.mail, arguments.keys)).encode()
    other: list[str | Path] = ["node", HERE / "answers.mjs"]
    if arguments.wine:
        other = ["wine", arguments.wine, HERE / "answers.py"]

    with tempfile.TemporaryDirectory() as scratch:
        bundle = Path(scratch, "bundle")
        bundle.write_bytes(as_one_file(arguments.bundle or edge_compose.prepare()))
        ours, theirs = (
            json.loads(subprocess.check_output([*command, bundle], input=mails))
            for command in ([sys.executable, HERE / "answers.py"], other)
        )
    same = sum(one == two for one, two in zip(ours, theirs, strict=True))
    ghosts = sum(ghost is not None for ghost, *_ in ours)
    print(f"The same text on {same} of {len(ours)} keys, of which {ghosts} have ghost text.")
    sys.exit(ghosts == 0 or same < len(ours))


if __name__ == "__main__":
    main()
