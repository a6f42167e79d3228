"""The demo's page, as a writer uses it in either browser."""

import contextlib
import threading

import edge_compose as ec
from chromium import PACKAGE, needs_package
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package
from support import wait_for

# In Firefox, what a driver's script imports is not the page's own module.
EXPOSE = {
    "/expose.js": b'window.Session = (await import("/dist/page/session.js")).Session; exposed();'
}
# The page keeps its session to itself, so this notes the one that was last told of a text.
PREPARE = """async () => {
    await new Promise((exposed) => {
        window.exposed = exposed;
        const script = document.createElement("script");
        document.head.append(Object.assign(script, { type: "module", src: "/expose.js" }));
    });
    const { edit } = Session.prototype;
    Session.prototype.edit = function (...told) {
        Object.assign(window, { session: this, told });
        return edit.apply(this, told);
    };
    window.faults = [];
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason}`));
    window.find = (selector) =>
        document.querySelector(selector) ??
        document.querySelector("edge-compose-ghost")?.shadowRoot.querySelector(selector);
    window.settle = async () => {
        await new Promise(requestAnimationFrame);
        await window.session?.settled().catch(() => {});  // it may have been replaced
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    };
}"""


@contextlib.contextmanager
def demo_server():
    needs_package()
    with DemoServer(read_package(PACKAGE) | EXPOSE, as_one_file(ec.prepare()), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Demo:
    def __init__(self, page, address, state="ready"):
        self.page, self.run = page, page.run
        page.goto(address)
        page.run(PREPARE)
        self.wait_until(state)

    def wait_until(self, state):
        wait_for(lambda: self.run("() => document.body.dataset.state") == state)

    def wait_to_say(self, words):
        wait_for(lambda: words in self.read("#status"))

    def settle(self):
        self.run("() => settle()")

    def read(self, selector, name="textContent"):
        return self.run("(selector, name) => find(selector)?.[name]", selector, name)

    def box(self, selector):
        return self.run("(selector) => find(selector).getBoundingClientRect().toJSON()", selector)

    def middle(self, selector):
        """Of its first line, once that is in sight. None if it does not show."""
        return self.run(
            """(selector) => {
                find(selector)?.scrollIntoView({ block: "nearest" });
                const box = [...(find(selector)?.getClientRects() ?? [])].find((one) => one.width);
                return box && [box.x + box.width / 2, box.y + box.height / 2];
            }""",
            selector,
        )

    def click(self, selector):
        self.page.click(*self.middle(selector))
        self.settle()

    def type(self, text):
        """The last key waits for the answers to those before it."""
        for keys in filter(None, [text[:-1], text[-1]]):
            self.page.type(keys)
            self.settle()

    def press(self, *chords):
        for chord in chords:
            self.page.press(chord)
            self.settle()

    def paste(self, selector, text):
        """Over all that the field holds."""
        self.run(
            """(selector, text) => {
                find(selector).focus();
                find(selector).select();
                document.execCommand(text ? "insertText" : "delete", false, text);
            }""",
            selector,
            text,
        )
        self.settle()

    def on_profile(self, call):
        return self.run(f"""async () => {{
            const profile = await (await import("/dist/browser.js")).Profile.open("demo");
            return profile.{call}.finally(() => profile.close());
        }}""")

    @property
    def learned(self):
        return [mail["text"] for mail in self.on_profile("mails()")]

    @property
    def text(self):
        return self.read("#body", "value")

    @property
    def ghost(self):
        return self.read("[part=ghost]") or ""

    @property
    def bar(self):
        return self.run(
            "() => [...find('#bar').querySelectorAll(':enabled span')].map((one) => one.innerText)"
        )

    @property
    def focus(self):
        return self.run("() => document.activeElement.id")
