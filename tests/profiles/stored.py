"""Looking into a profile's files, and making them as an earlier version or a crash would."""

import itertools
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from edge_compose.shared import native
from support import needs

FIXTURES = Path(__file__).parents[1] / "fixtures"

# The package is left out, to start quickly: each case is many processes.
_STEP = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("native", sys.argv[1])
spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
module.Store(sys.argv[2], int(sys.argv[3])).{}
"""


def exported(profile, kind=None):
    lines = map(json.loads, profile._native.exported().splitlines())
    return [line for line in lines if kind in (None, line["type"])]


def write_log(folder, records, version, edition):
    framed = b"".join(struct.pack("<IQ", len(r), native.hash_bytes(r)) + r for r in records)
    header = b"ECMEMORY" + struct.pack("<5Q2I", version, 64 + len(framed), 1, 1, edition, 0, 0)
    folder.mkdir(exist_ok=True)
    (folder / "memory.log").write_bytes(
        header + struct.pack("<Q", native.hash_bytes(header)) + framed
    )


def write_old_profile(folder, *bodies):
    """As the first release did, with bodies that today's `learn` would not store."""
    write_log(folder, [f"\n\n{body}".encode() for body in bodies], 1, 0)


def killed_copies(folder, scratch, step, largest=10_000):
    """The folder after a kill at each system call of a store's step, and last with no kill."""
    needs(["strace", "true"])
    copy = scratch / "copy"

    def finishes(*prefix):
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(folder, copy)
        command = [sys.executable, "-SBc", _STEP.format(step), native.__file__, copy, str(largest)]
        return subprocess.run([*prefix, *command], capture_output=True).returncode == 0

    assert finishes()
    for call in ("flock", "ftruncate", "pwrite64", "fsync", "/^rename", "/^unlink"):
        for count in itertools.count(1):
            if finishes("strace", f"-etrace={call}", f"-einject={call}:signal=KILL:when={count}"):
                break
            yield copy
    assert finishes()
    yield copy
