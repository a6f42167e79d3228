"""What the npm package keeps in Chromium's storage, when the server or the storage changes."""

import threading

import pytest

from chromium import PACKAGE, browser_profile, needs_package
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package
from edge_compose_export.ranker.network import UNFITTED
from edge_compose_export.writing.manifest import read_manifest, write_manifest
from support import REPOSITORY

pytestmark = [pytest.mark.slow, pytest.mark.web]

TINY = (REPOSITORY / "tests/fixtures/format2.bundle").read_bytes()
BUNDLE, WORKER = "/bundle.ecb", "/dist/worker/browser.js"


@pytest.fixture
def server():
    needs_package()
    files = read_package(PACKAGE) | {"/demo/index.html": b"<!doctype html>"}
    with DemoServer(files, TINY, 0) as serving:
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        yield serving
        serving.shutdown()


@pytest.fixture
def page(server, tmp_path):
    with browser_profile(tmp_path) as profile:
        opened = profile.new_page()
        opened.goto(server.address)
        yield opened


def test_a_bundle_is_downloaded_again_only_when_it_has_changed(server, page, bundle_copy):
    def start():
        """The bytes that were downloaded, and what is suggested."""
        return page.evaluate("""async () => {
            const { Composer } = await import("/dist/browser.js");
            let loaded = 0;
            const onProgress = (bytes) => (loaded = bytes);
            const composer = await Composer.open({ bundle: "/bundle.ecb", onProgress });
            const found = await composer.suggest("Let me ", { threshold: 0, minChars: 1 });
            await composer.close();
            return [loaded, found.confidence];
        }""")

    loaded, first = start()
    assert loaded == len(TINY) and start() == [0, first]

    surer = UNFITTED | {"lines": {"model": [1, 1]}}
    write_manifest(bundle_copy, read_manifest(bundle_copy) | {"ranker": surer})
    server.files[BUNDLE], server.tags[BUNDLE] = as_one_file(bundle_copy), '"second"'
    loaded, second = start()
    assert loaded == len(server.files[BUNDLE]) and second != first
    assert start() == [0, second]

    server.files[BUNDLE], server.tags[BUNDLE] = b"damaged", '"third"'
    assert start()[1] == second
    del server.files[BUNDLE]
    assert start() == [0, second]


def test_a_field_recovers_from_storage_that_failed_as_it_opened(server, page):
    # The first turn opens the composer, and the second the field.
    server.files[WORKER] += b"""
        let turns = 0;
        const request = navigator.locks.request.bind(navigator.locks);
        navigator.locks.request = (...given) =>
            ++turns === 2 ? Promise.reject(new Error("busy")) : request(...given);"""
    assert page.evaluate("""async () => {
        const { Composer } = await import("/dist/browser.js");
        const composer = await Composer.open({ bundle: "/bundle.ecb", profile: "sam" });
        const session = composer.session({ threshold: 0, minChars: 1 });
        await composer.splitMail("");  // its reply follows that of the session
        const failure = await session.settled().catch((error) => error.kind);
        session.edit("Let me ");
        return [failure, (await session.settled()).ghost !== null];
    }""") == ["profile", True]
