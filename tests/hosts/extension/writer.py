"""A browser with the packed extension, on a screen, as a writer has it."""

import contextlib
import json
import time

from desktop import steady
from support import wait_for

SHORTCUT = "alt+shift+g"
PIXELS = "(canvas) => canvas.style.display === 'none' ? '' : canvas.toDataURL()"


class Browser:
    """`page` is the tab in front. Keys come from the screen."""

    def run(self, function, *arguments):
        return self.page.run(function, *arguments)

    def holds(self, condition):
        """A page that is being left may fail to answer."""
        with contextlib.suppress(Exception):
            return self.run(f"() => Boolean({condition})")
        return False

    def wait_until(self, condition):
        wait_for(lambda: self.holds(condition) or time.sleep(0.05))

    def click(self, selector):
        """With the real pointer."""
        self.wait_until(f"document.querySelector({json.dumps(selector)})")
        x, y = self.run(
            """(selector) => {
              const element = document.querySelector(selector);
              element.scrollIntoView({ block: "nearest" });
              const { x, y, width, height } = element.getBoundingClientRect();
              const left = window.mozInnerScreenX ?? screenX + (outerWidth - innerWidth) / 2;
              const top = window.mozInnerScreenY ?? screenY + outerHeight - innerHeight;
              return [left + x + width / 2, top + y + height / 2];
            }""",
            selector,
        )
        self.screen.run("mousemove", round(x), round(y), "click", 1)

    def wait_for_ghost(self):
        steady(self.ghost)

    def shows_ghost_soon(self):
        """For silence, which no event tells of. Ghost text takes a tenth of this."""
        time.sleep(2)
        return bool(self.ghost())

    def downloaded(self):
        return next((file for file in self.downloads.glob("*.jsonl") if file.stat().st_size), None)

    def wait_for_welcome(self):
        wait_for(lambda: f"{self.origin}/welcome.html" in self.addresses())

    def complete(self, text):
        """Types it, and takes what is suggested."""
        self.screen.type(text)
        self.wait_for_ghost()
        self.screen.press("Tab")

    def open_panel(self):
        self.screen.press(SHORTCUT)
        time.sleep(2)

    @contextlib.contextmanager
    def tab(self, address):
        earlier = self.open_tab(address)
        try:
            yield
        finally:
            self.return_to(earlier)
