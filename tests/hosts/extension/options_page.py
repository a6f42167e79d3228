"""The options page, used by pointer and keyboard."""

import contextlib
import json

from support import wait_for

DATABASE = """async () => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const database = await result(indexedDB.open((await indexedDB.databases())[0].name));
  const [store] = database.objectStoreNames;
  const files = await result(database.transaction(store).objectStore(store).getAll());
  database.close();
  return files.map(({ contents }) => contents.join());
}"""


class Options:
    def __init__(self, browser):
        self._browser = browser
        browser.wait_until('document.querySelector("#mails .hint").textContent')

    def switch(self, **wanted):
        for name, is_on in wanted.items():
            state = f'document.getElementById("{name}").checked === {json.dumps(is_on)}'
            if not self._browser.holds(state):
                self._browser.click(f"#{name}")
            self._browser.wait_until(state)

    def fill(self, name, text):
        self._browser.click(f"#{name}")
        self._browser.screen.press("ctrl+a")
        self._browser.screen.type(text)

    def text(self, selector):
        return self._browser.run(
            "(selector) => document.querySelector(selector).textContent", selector
        )

    def outcome_of(self, action):
        self._browser.run('() => document.getElementById("outcome").replaceChildren()')
        action()
        wait_for(lambda: self.text("#outcome"))
        return self.text("#outcome")

    def add(self, text, shortcut=""):
        return self.outcome_of(lambda: self.fill("entry", f"{text}\t{shortcut}\n"))

    def merge(self, path):
        return self.outcome_of(lambda: self._browser.choose_file("#merged", path))

    def export(self):
        """Gives the file."""
        if earlier := self._browser.downloaded():
            earlier.unlink()
        self._browser.click("#export")
        wait_for(self._browser.downloaded)
        return self._browser.downloaded()

    def ask(self, selector):
        self._browser.click(selector)
        self._browser.wait_until('document.getElementById("question").open')

    def erase(self):
        self.ask("#erase")
        return self.outcome_of(lambda: self._browser.click("#question .grave"))

    def rows(self, name):
        return self._browser.run(
            "(name) => [...document.querySelectorAll(`#${name} li > :first-child`)]"
            ".map((row) => row.textContent.trim())",
            name,
        )

    def mails(self):
        """As they are stored now, newest first."""
        self._browser.goto(f"{self._browser.origin}/options.html")
        Options(self._browser)
        return self._browser.run(
            '() => [...document.querySelectorAll("#mails li p")].map((text) => text.textContent)'
        )

    def files(self):
        return self._browser.run(DATABASE)


@contextlib.contextmanager
def options(browser):
    with browser.tab(f"{browser.origin}/options.html"):
        yield Options(browser)
