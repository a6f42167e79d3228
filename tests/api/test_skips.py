"""A missing tool skips a test for a user, and fails it in CI."""

import os
import subprocess
import sys

import pytest

from support import REPOSITORY

IN_A_TEST = "def test(): pytest.skip('no tool')"
IN_A_FIXTURE = "@pytest.fixture\ndef tool(): pytest.skip('no tool')\ndef test(tool): pass"
ON_IMPORT = "pytest.importorskip('no_such_package')"


@pytest.mark.parametrize(
    ("source", "excused", "outcome"),
    [
        (IN_A_TEST, None, "1 skipped"),
        (IN_A_TEST, "export", "1 failed"),
        (f"@pytest.mark.export\n{IN_A_TEST}", "host export", "1 skipped"),
        (IN_A_FIXTURE, "", "1 error"),
        (ON_IMPORT, "export", "1 skipped"),
        (ON_IMPORT, "", "1 error"),
    ],
)
def test_a_skip_fails_unless_it_is_excused(tmp_path, monkeypatch, source, excused, outcome):
    (tmp_path / "test_tool.py").write_text(f"import pytest\n{source}\n")
    monkeypatch.delenv("EDGE_COMPOSE_MAY_SKIP", raising=False)
    if excused is not None:
        monkeypatch.setenv("EDGE_COMPOSE_MAY_SKIP", excused)
    alone = {"PYTHONPATH": str(REPOSITORY / "tests"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "skips"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | alone, capture_output=True)
    assert done.stdout.decode().splitlines()[-1].startswith(outcome)
