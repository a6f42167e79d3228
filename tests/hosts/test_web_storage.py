"""What the npm package keeps in Chromium's storage, when the server or the storage changes."""

import json
import threading

import pytest

from chromium import PACKAGE, browser_profile, needs_package
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package
from edge_compose_export.ranker.network import UNFITTED
from edge_compose_export.writing.manifest import read_manifest, write_manifest
from support import NAMED, REPOSITORY, wait_for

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


def open_in(page, name="sam"):
    page.evaluate(
        """async (profile) => {
            const { Composer } = await import("/dist/browser.js");
            window.composer = await Composer.open({ bundle: "/bundle.ecb", profile });
        }""",
        name,
    )


def texts_in(page):
    return page.evaluate("async () => (await composer.profile.mails()).map((mail) => mail.text)")


def stored_files(page, name):
    return page.evaluate(
        """async (name) => {
            const result = (ask) => new Promise((go) => (ask.onsuccess = () => go(ask.result)));
            const database = await result(indexedDB.open(name));
            const files = database.transaction("FILE_DATA").objectStore("FILE_DATA");
            const records = await result(files.getAll());
            database.close();
            return records.map(({ contents }) => btoa(String.fromCharCode(...contents)));
        }""",
        name,
    )


@pytest.fixture
def other_tab(server, page):
    opened = page.context.new_page()
    opened.goto(server.address)
    return opened


def test_the_released_package_s_profile_migrates_once_and_whole(page):
    released = json.loads((REPOSITORY / "tests/fixtures/profile1_browser.json").read_text())
    page.evaluate(
        """({ name, version, store, index, records }) => new Promise((go) => {
            const request = indexedDB.open(name, version);
            request.onupgradeneeded = () => {
                const files = request.result.createObjectStore(store);
                files.createIndex(index, index);
                for (const { key, timestamp, mode, contents } of records) {
                    const bytes = Uint8Array.from(atob(contents), (byte) => byte.charCodeAt(0));
                    files.put({ timestamp: new Date(timestamp), mode, contents: bytes }, key);
                }
            };
            request.onsuccess = () => go(request.result.close());
        })""",
        released,
    )
    open_in(page, "Sam Reed")
    migrated = stored_files(page, released["name"])
    assert released["records"][-1]["contents"] not in migrated
    open_in(page, "Sam Reed")
    forgotten = "The café in Łódź opens early, so Quillfeather and I will wait for you there."
    assert texts_in(page) == [*NAMED, forgotten.replace("Quillfeather", "[...]")]
    assert not page.evaluate("(text) => composer.learn(text, { to: 'Zoë' })", forgotten)
    assert "then tell" in page.evaluate("async () => (await composer.profile.export()).text()")
    assert set(migrated) <= set(stored_files(page, released["name"]))


def test_two_tabs_lose_no_mail(page, other_tab):
    texts = [
        f"Please send the {a}{b}ish notes to the whole team." for a in "bcdfg" for b in "aeiou"
    ]
    halves = (page, texts[::2]), (other_tab, texts[1::2])
    for tab, _ in halves:
        open_in(tab)
    # Both wait behind this holder, and then for each other.
    page.evaluate("""() => new Promise((held) => navigator.locks.request(
        "/edge-compose/profile-sam", () => new Promise((go) => held(void (window.release = go))),
    ))""")
    for tab, half in halves:
        tab.evaluate(
            "(all) => void (window.learning = all.map((one) => composer.learn(one)))", half
        )
        assert tab.evaluate("composer.suggest('Let me ', { threshold: 0, minChars: 1 })")
    assert stored_files(page, "/edge-compose/profile-sam") == []
    page.evaluate("release()")
    assert all(all(tab.evaluate("Promise.all(learning)")) for tab, _ in halves)
    assert sorted(texts_in(page)) == sorted(texts_in(other_tab)) == texts


def test_an_open_field_stops_offering_what_another_tab_forgot(page, other_tab):
    def offers_name():
        return page.evaluate("""async () => {
            session.edit("");
            session.edit("Then tell Zbig");
            return (await session.settled()).candidates.some((one) => one.text.startsWith("niewa"));
        }""")

    open_in(page)
    page.evaluate("(texts) => Promise.all(texts.map((text) => composer.learn(text)))", NAMED)
    page.evaluate("void (window.session = composer.session({ candidates: 3 }))")
    assert offers_name()
    gone = other_tab.evaluate("""async () => {
        const { Profile } = await import("/dist/browser.js");
        return (await Profile.open("sam")).forget("Zbigniewa");
    }""")
    assert gone["mails"] == 3
    wait_for(lambda: not offers_name())


def test_a_mail_that_could_not_be_stored_leaves_the_profile_sound(server, page, other_tab):
    open_in(other_tab)
    other_tab.evaluate("(text) => composer.learn(text)", NAMED[0])
    server.files[WORKER] += b"""
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => {
            IDBObjectStore.prototype.put = put;
            throw new Error("full");
        };"""
    server.tags[WORKER] = '"failing"'
    open_in(page)
    assert page.evaluate("composer.learn('See you.').catch((error) => error.kind)") == "profile"
    other_tab.evaluate("(text) => composer.learn(text)", NAMED[1])
    assert page.evaluate("(text) => composer.learn(text)", NAMED[2])
    assert texts_in(page) == NAMED
