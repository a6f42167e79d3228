"""`edge-compose demo`: its server alone, and its page in Chromium."""

import http.client
import threading

import pytest

from chromium import browser_profile, demo, needs_package
from edge_compose._cli import main
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package
from support import REPOSITORY, wait_for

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


@pytest.mark.slow
@pytest.mark.web
@pytest.mark.real
def test_a_reply_is_written_learned_and_forgotten_with_the_keyboard_alone(tmp_path):
    needs_package()
    with demo() as address, browser_profile(tmp_path) as profile:
        requests, faults = [], []
        profile.on("request", lambda request: requests.append(request.url))
        profile.on("weberror", lambda fault: faults.append(fault.error))
        profile.on("console", lambda line: faults.append(line.text))
        page = profile.new_page()

        def load():
            page.goto(address)
            page.locator("body:not([data-state=loading])").wait_for()
            assert page.inner_text("#status").startswith("Ready")

        def write(text):
            page.keyboard.type(text, delay=120)

        def offers(word):
            """Once the bar has the answer for the latest key."""
            page.locator("#bar button:enabled").first.wait_for()
            page.wait_for_timeout(500)
            return word in page.locator("#bar button:enabled span").all_inner_texts()

        load()
        loaded = len(requests)
        assert any("bundle.ecb" in url for url in requests)
        write("Hi D")
        page.locator("[part=ghost]", has_text="ana").wait_for()
        page.keyboard.press("Tab")
        page.keyboard.type("\n\n")
        write("I will send it tomorow")
        page.locator("#bar .mends:enabled", has_text="tomorrow").wait_for()
        index = page.locator("#bar span").all_inner_texts().index("tomorrow")
        page.keyboard.press(f"Alt+{index + 1}")
        write("<b>. Please let me know if you ha")
        page.locator("[part=ghost]", has_text="ve any questions").wait_for()
        page.keyboard.press("Tab")
        assert page.input_value("#body").rstrip(".") == (
            "Hi Dana,\n\nI will send it tomorrow <b>. Please let me know if you have any questions"
        )
        assert page.inner_text("#median").endswith(" ms")

        for text in "I met Zbigniewa today.", "Zbigniewa, can you call?", "Ask Zbigniewa now.":
            page.fill("#body", text)
            page.press("#learn", "Enter")
            wait_for(lambda: page.input_value("#body") == "")
            page.locator("#body:focus").wait_for()
        assert len(requests) == loaded

        statuses = {}
        profile.on("response", lambda response: statuses.update({response.url: response.status}))
        load()
        assert statuses[f"{address}bundle.ecb"] == 304
        write("Then tell Zbig")
        page.locator("#bar button:enabled", has_text="Zbigniewa").wait_for()
        page.press("#forget", "Enter")
        page.locator("#body:focus").wait_for()
        assert not offers("Zbigniewa")
        assert all(url.startswith(address) for url in requests) and not faults
