"""The npm package in each browser, wherever a site keeps its files."""

import contextlib
import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import edge_compose as ec
from chromium import PACKAGE, needs_package
from node_host import TINY
from support import NAMED, output_of

pytestmark = [pytest.mark.slow, pytest.mark.web]

TRY = """async (script, bundle = "/tiny.ecb") => {
    const { Composer, ComposeError } = await import(script);
    try {
        const composer = await Composer.open({ bundle, profile: "sam" });
        const found = await composer.suggest("Let me ", { threshold: 0, minChars: 1 });
        await composer.close();
        return found !== null;
    } catch (error) {
        return [error instanceof ComposeError && error.kind, error.message];
    }
}"""


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if not self.path.startswith("/closed/") or self.path.endswith(".js"):
            self.send_header("Access-Control-Allow-Origin", "*")
        if self.path.endswith("?strict"):
            self.send_header("Content-Security-Policy", "worker-src 'self'")
        super().end_headers()

    def send_head(self):
        if "/deps/" in self.path and not self.path.endswith("/edge-compose.js"):
            self.path = "/index.html"  # as Vite answers for a file that it does not have
        return super().send_head()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    """Two, with the same files."""
    needs_package()
    site = tmp_path_factory.mktemp("site")
    (site / "index.html").write_text("<!doctype html><textarea></textarea>")
    shutil.copy(TINY, site / "tiny.ecb")
    ec.PhraseSet.build(["Quorvex Mini"], site / "products.set")
    (site / "node_modules").mkdir()
    for name in "package", "closed", "node_modules/edge-compose":
        (site / name).symlink_to(PACKAGE)
    # What Vite 7 does to a dependency, in its usual folder and in another.
    for cache in "node_modules/.vite", "cache":
        options = "--bundle", "--format=esm", f"--outfile={site / cache}/deps/edge-compose.js"
        output_of(PACKAGE / "node_modules/.bin/esbuild", PACKAGE / "dist/browser.js", *options)
    with serving(site) as own, serving(site) as other:
        yield own, other


@pytest.fixture
def page(browser, origins):
    browser.goto(origins[0])
    return browser


def test_it_opens_from_another_origin(page, origins):
    assert page.run(TRY, f"{origins[1]}/package/dist/browser.js", f"{origins[1]}/tiny.ecb") is True
    assert page.run("() => Worker.name") == "Worker"


def test_it_opens_where_a_development_server_has_moved_its_script(page):
    assert page.run(TRY, "/node_modules/.vite/deps/edge-compose.js") is True


def test_each_failure_to_open_is_of_a_kind_and_names_its_remedy(page, origins):
    def failure(*given):
        return ": ".join(page.run(TRY, *given))

    own, away = "/package/dist/browser.js", f"{origins[1]}/package/dist/browser.js"
    assert failure("/cache/deps/edge-compose.js").startswith("device: The server does not have")
    assert "optimizeDeps" in failure("/cache/deps/edge-compose.js")
    assert "CORS" in failure(f"{origins[1]}/closed/dist/browser.js")
    assert failure(own, "/none.ecb").startswith("bundle: ")
    assert failure(own, "http://").startswith("input: ")
    page.goto(f"{origins[0]}/?strict")
    assert failure(away).startswith("device: ")
    page.run("() => { window.Worker = undefined; }")
    assert failure(own).startswith("device: ")
    page.run("() => { delete String.prototype.toWellFormed; }")
    assert failure(own).startswith("device: ")


def test_the_bundle_and_the_profile_outlast_the_page(page, origins):
    start = """async (learned, forgotten) => {
        const { Composer } = await import("/package/dist/browser.js");
        let loaded = 0;
        const onProgress = (bytes) => (loaded = bytes);
        const composer = await Composer.open({ bundle: "/tiny.ecb?2", profile: "kim", onProgress });
        for (const text of learned) await composer.learn(text);
        if (forgotten) await composer.forget(forgotten);
        const session = composer.session({ candidates: 3 });
        session.edit("Then tell Zbig");
        const { candidates } = await session.settled();
        return [loaded, candidates.some((one) => one.text.startsWith("niewa"))];
    }"""
    assert page.run(start, NAMED, "") == [TINY.stat().st_size, True]
    for forgotten, is_offered in ("", True), ("Zbigniewa", False), ("", False):
        page.goto(origins[0])
        assert page.run(start, [], forgotten) == [0, is_offered]


def test_a_field_completes_a_phrase_set_that_was_fetched(page):
    refusal = page.run("""async () => {
        const { Composer } = await import("/package/dist/browser.js");
        const composer = await Composer.open({ bundle: "/tiny.ecb" });
        const phrases = await composer.openPhrases("products.set");
        document.querySelector("textarea").focus();
        window.field = composer.attach(document.activeElement, { phrases, onlyPhrases: true });
        return composer.openPhrases("none.set").catch((error) => error.message);
    }""")
    assert refusal.endswith("/none.set: the server answered 404")
    page.type("Quo")
    page.run("async () => void (await field.settled())")
    page.press("Tab")
    assert page.run("() => document.activeElement.value") == "Quorvex Mini"


def test_a_browser_that_cannot_draw_ghost_text_says_so_at_once(page):
    assert (
        page.run("""async () => {
        const { Composer } = await import("/package/dist/browser.js");
        const composer = await Composer.open({ bundle: "/tiny.ecb" });
        delete HTMLElement.prototype.showPopover;
        try {
            composer.attach(document.querySelector("textarea"));
        } catch (error) {
            return error.kind;
        }
    }""")
        == "device"
    )
