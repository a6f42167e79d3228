"""A blank page in Chromium with a composer, and a field to type into."""

import contextlib
import itertools

import pytest

from chromium import browser_profile, demo, needs_package

START, REST = "Thanks for your help. Please let me kn", "ow if you have any questions"
BOX = "font: 16px/24px sans-serif; padding: 8px; width: 620px; height: 96px; overflow: auto"
FIELDS = {
    "textarea": f'<textarea style="{BOX}"></textarea>',
    "editable": f'<div contenteditable style="{BOX}"></div>',
}
each_field = pytest.mark.parametrize("markup", FIELDS.values(), ids=FIELDS)


@contextlib.contextmanager
def blank_page(folder):
    needs_package()
    with demo() as address, browser_profile(folder) as profile:
        page = profile.new_page()
        page.route(
            "**/blank",
            lambda route: route.fulfill(body="<!doctype html><body>", content_type="text/html"),
        )
        page.goto(f"{address}blank")
        page.evaluate("""async () => {
            const { Composer } = await import("/dist/browser.js");
            window.composer = await Composer.open({ bundle: "/bundle.ecb", power: "saver" });
        }""")
        yield page


class Field:
    def __init__(self, page, markup, **options):
        self.page, self.press = page, page.keyboard.press
        page.evaluate(
            """async ([markup, options]) => {
                window.field?.detach();
                await composer.forget();  // or a dismissal would reach the next test
                document.body.innerHTML = markup;
                window.element = document.querySelector("textarea, input, [contenteditable]");
                element.focus();
                window.field = composer.attach(element, options);
            }""",
            [markup, options],
        )

    def write(self, text):
        """The last key is pressed, and the rest pasted."""
        if text[:-1]:
            self.page.keyboard.insert_text(text[:-1])
        self.page.keyboard.type(text[-1])
        return self.ghost()

    def type(self, text):
        """Each key waits for the answers to the one before."""
        for key in text:
            self.page.keyboard.type(key)
            self.page.evaluate("field.settled()")

    def pick(self, word):
        self.ghost()
        assert self.page.evaluate(
            """(word) => field.pick(field.view.candidates.findIndex(
                (one) => (one.replaces ? "" : one.fragment) + one.text === word), " ")""",
            word,
        )

    def ghost(self):
        return self.page.evaluate("""async () => {
            await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
            await field.settled();
            await new Promise(requestAnimationFrame);
            const layer = document.querySelector("edge-compose-ghost")?.shadowRoot;
            return layer?.querySelector("[part=ghost]").textContent ?? "";
        }""")

    def value(self):
        return self.page.evaluate("element.value ?? element.innerText").replace("\xa0", " ")

    def ghost_lines(self):
        """Left, top and right of each line, from the field's corner."""
        boxes = self.page.locator("[part=ghost]").evaluate("""(ghost) => {
            const { x, y } = element.getBoundingClientRect();
            return [...ghost.getClientRects()].map((b) => [b.left - x, b.top - y, b.right - x]);
        }""")
        lines = [[*line] for _, line in itertools.groupby(boxes, key=lambda box: box[1])]
        return [(line[0][0], line[0][1], line[-1][2]) for line in lines]

    def width_of(self, text):
        return self.page.evaluate(
            """(text) => Object.assign(new OffscreenCanvas(1, 1).getContext("2d"),
                { font: "16px sans-serif" }).measureText(text).width""",
            text,
        )
