"""tools/smoke.py on the packages for the web. The other packages' tests run it on theirs."""

import subprocess
import sys

import pytest

import edge_compose as ec
from chromium import PACKAGE, needs_package
from edge_compose._cli import main
from edge_compose._cli.demo_server import as_one_file
from loopback import only_loopback
from support import REPOSITORY, needs, output_of

pytestmark = [pytest.mark.real, pytest.mark.slow]
SMOKE = sys.executable, REPOSITORY / "tools/smoke.py"
SUGGESTION = "ow if you have any questions"


@pytest.mark.web
def test_the_npm_package_suggests_and_a_wrong_suggestion_fails(project, tiny_bundle, tmp_path):
    (package,) = project.glob("*.tgz")
    (real := tmp_path / "real").write_bytes(as_one_file(ec.prepare()))
    assert output_of(*SMOKE, "npm", package, "--bundle", real).startswith(SUGGESTION)
    (random := tmp_path / "random").write_bytes(as_one_file(tiny_bundle))
    failed = subprocess.run([*SMOKE, "npm", package, "--bundle", random], capture_output=True)
    assert failed.returncode == 1 and b"should have been" in failed.stderr


@pytest.mark.extension
@pytest.mark.parametrize(
    ("host", "program"), [("chromium", "chromium"), ("firefox", "firefox-esr")]
)
def test_an_extension_suggests(host, program, tmp_path):
    needs_package()
    needs([program, "--version"])
    packed = tmp_path / "extension.zip"
    assert main(["pack", "--extension", host, "--package", str(PACKAGE), "-o", str(packed)]) == 0
    with only_loopback():
        assert output_of(*SMOKE, host, packed).startswith(SUGGESTION)
