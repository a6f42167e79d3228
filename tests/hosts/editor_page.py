"""A page with the npm package and real editors, served from this machine."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from chromium import PACKAGE, needs_package
from support import needs, output_of

SOURCE = Path(__file__).with_name("editors")
EDITORS = [
    *("textarea", "editable", "react", "prosemirror", "lexical", "slate", "quill"),
    *("ckeditor", "tinymce", "codemirror"),
]

LOAD = "() => load()"
OPEN = """async (name, options, entries) => {
    window.field?.detach();
    await window.editor?.close?.();
    await composer.forget();  // or what one test turned down would reach the next
    for (const entry of entries) await composer.profile.add(...entry);
    const place = document.createElement("div");
    document.querySelector("main").replaceChildren(place);
    window.editor = await editors[name](place);
    window.field = composer.attach(editor.element, options);
    if (editor.focus) editor.focus();
    else editor.element.focus();
    await twoFrames();
}"""
SETTLE = """async () => {
    await twoFrames();
    await field.settled();
    await twoFrames();
}"""
LOOK = """() => {
    const { element } = editor;
    const layer = element.ownerDocument.querySelector("edge-compose-ghost")?.shadowRoot;
    const unseen = element.querySelector("[data-slate-placeholder]");
    return {
        model: editor.value(),
        screen: element.value ?? (unseen ? "" : element.innerText),
        ghost: layer?.querySelector("[part=ghost]").textContent ?? "",
        isOursInside: element.outerHTML.includes("edge-compose"),
        faults: faults.splice(0),
    };
}"""
# A point on the ghost text, and how far that text starts from an editable's cursor.
GHOST_PLACE = """() => {
    const { ownerDocument: inner } = editor.element;
    const frame = inner.defaultView.frameElement?.getBoundingClientRect() ?? { x: 0, y: 0 };
    const layer = inner.querySelector("edge-compose-ghost").shadowRoot;
    const ghost = layer.querySelector("[part=ghost]").getClientRects()[0];
    const cursor = inner.getSelection().getRangeAt(0).getClientRects()[0];
    const apart = cursor && [ghost.x - cursor.x, ghost.y - cursor.y];
    const isControl = "value" in editor.element;
    return [frame.x + ghost.x + 9, frame.y + ghost.y + ghost.height / 2, isControl || apart];
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def site(folder):
    needs_package()
    needs(["test", "-d", str(SOURCE / "node_modules")])
    options = "--bundle", "--format=esm", "--log-level=error", f"--outdir={folder}"
    output_of(PACKAGE / "node_modules/.bin/esbuild", SOURCE / "page.js", *options)
    (folder / "index.html").symlink_to(SOURCE / "index.html")
    (folder / "dist").symlink_to(PACKAGE / "dist")
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def lines_with_text(text):
    """On the screen, a paragraph's margin is a blank line too."""
    lines = text.translate({0xA0: " ", 0xFEFF: "", 0x2060: ""}).split("\n")
    return [line.rstrip() for line in lines if line.strip()]


class Editor:
    def __init__(self, page, name, entries=(), **options):
        self.page = page
        page.run(OPEN, name, options, list(entries))

    def type(self, text, waits=1):
        """Each of the last `waits` keys waits for the answers to the one before."""
        if text[:-waits]:
            self.page.type(text[:-waits])
        for key in text[-waits:]:
            self.page.run(SETTLE)
            self.page.type(key)
        self.page.run(SETTLE)

    def press(self, chord):
        self.page.press(chord)
        self.page.run(SETTLE)

    def pick(self, word):
        assert self.page.run(
            """(word) => field.pick(field.view.candidates.findIndex(
                (one) => (one.replaces ? "" : one.fragment) + one.text === word), " ")""",
            word,
        )
        self.page.run(SETTLE)

    @property
    def ghost(self):
        return self.page.run(LOOK)["ghost"]

    @property
    def value(self):
        """The model's text, which must be what the screen shows."""
        seen = self.page.run(LOOK)
        assert lines_with_text(seen["model"]) == lines_with_text(seen["screen"])
        assert not seen["isOursInside"] and not seen["faults"]
        return seen["model"].replace("\xa0", " ").rstrip("\n")
