"""The server of `edge-compose demo`."""

import http.client
import threading

import pytest

from edge_compose._cli import main
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package
from support import REPOSITORY

FIXTURES = REPOSITORY / "tests/fixtures"


@pytest.fixture
def package(tmp_path):
    for name in "demo/index.html", "dist/core.wasm", "dist/demo/main.js", "private.js":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    return tmp_path


def test_a_missing_build_gets_one_line_that_says_how_to_make_it(tmp_path, capsys):
    assert main(["demo", "--package", str(tmp_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "npm --prefix web run build" in line


def test_bad_options_are_explained(package, capsys):
    def refusal(bundle, port):
        options = "--package", package, "--bundle", FIXTURES / bundle, "--port", port
        assert main(["demo", *map(str, options)]) > 0
        return capsys.readouterr().err

    assert "needs ONNX Runtime" in refusal("format1", 0)
    assert "65535" in refusal("format2.bundle", 70_000)
    with DemoServer(read_package(package), b"", 0) as first:
        assert "another with --port" in refusal("format2.bundle", first.server_port)


def test_it_serves_only_its_own_files_under_its_own_name(package, tiny_bundle):
    def get(path, **headers):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    bundle = as_one_file(tiny_bundle)
    with DemoServer(read_package(package), bundle, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        assert get("/bundle.ecb?1") == (200, bundle) and bundle.startswith(b"ECBUNDLE")
        assert get("/") == (200, b"demo/index.html")
        assert get("/bundle.ecb", **{"If-None-Match": server.tags["/bundle.ecb"]}) == (304, b"")
        assert get("/private.js")[0] == get("/dist/../private.js")[0] == 404
        assert get("/bundle.ecb", Host="mail.example")[0] == 403
        server.shutdown()
