"""Helpers that several test files share."""

import json
import subprocess
import sys
import textwrap
import time
from importlib import resources

OPEN = {"threshold": 0, "min_chars": 1}

MAILS = json.loads(
    resources.files("edge_compose_export").joinpath("data/check_mail.json").read_text("utf-8")
)
PROSE = " ".join(" ".join(mail["body"] for mail in MAILS).split())


def run_python(script, *arguments, prefix=(), **options):
    """In a new process, where a hang or a crash fails one test. Returns what it printed."""
    command = [*prefix, sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout.strip()


def wait_for(holds):
    """The limit only keeps a failure from hanging."""
    give_up = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < give_up
        time.sleep(0.002)
