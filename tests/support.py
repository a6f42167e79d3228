"""Helpers that several test files share."""

import json
import shutil
import subprocess
import sys
import textwrap
import time
from importlib import resources
from pathlib import Path

import pytest

import edge_compose as ec

REPOSITORY = Path(__file__).resolve().parent.parent
OPEN = {"threshold": 0, "min_chars": 1}

MAILS = json.loads(
    resources.files("edge_compose_export").joinpath("data/en/check_mail.json").read_text("utf-8")
)
PROSE = " ".join(" ".join(mail["body"] for mail in MAILS).split())


def run_python(script, *arguments, prefix=(), **options):
    """In a new process, where a hang or a crash fails one test. Returns what it printed."""
    command = [*prefix, sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout.strip()


def made_up(words, fragment="", replaces=0):
    """A suggestion that no draft gave."""
    chances = (0.9,) * len(words)
    return ec.Suggestion(
        "".join(words), fragment, tuple(words), 0.9, chances, len(words), replaces, "model", ()
    )


def wait_for(holds):
    """The limit only keeps a failure from hanging."""
    give_up = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < give_up
        time.sleep(0.002)


NAME = "Zbigniewa"
NAMED = [f"I met {NAME} today.", f"{NAME}, can you call?", f"Please ask {NAME} about it."]


def finish_looking_ahead(composer):
    wait_for(lambda: not composer._native.has_look_ahead())


def learn_all(composer, texts):
    for text in texts:
        composer.learn(text)


def wait_for_hashes(composer):
    wait_for(lambda: not composer._native.has_mail_to_hash())


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def offers_name(draft):
    return any(s.text.startswith(NAME[4:]) for s in draft.candidates(f"Then tell {NAME[:4]}"))


def needs(*commands):
    """Skips the test unless each command runs."""
    for command in commands:
        if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
            pytest.skip(f"needs `{' '.join(command)}` to work; see docs/development.md")


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
