"""The time that the extension adds to a page's main thread in Chromium, against a plain field's."""

import argparse
import tempfile
from pathlib import Path

from browser import PACE_S, main_thread_clock
from common import first_keys
from extension import ANSWER_S, PAGE, TEXT, launch_chromium, served, unpack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("packed", type=Path, help="from `edge-compose pack --extension chromium`")
    parser.add_argument("--keys", type=int, default=300, help="default: %(default)s")
    arguments = parser.parse_args()
    bodies = [mail["body"] for mail in first_keys(arguments.mail, arguments.keys)]
    with (
        tempfile.TemporaryDirectory() as name,
        served(folder := Path(name)) as address,
        launch_chromium(folder / "home", unpack(arguments.packed, folder / "extension")) as context,
    ):
        plain, ours = context.new_page(), context.new_page()
        plain.set_content(PAGE)  # it has no address, so the extension stays out
        ours.goto(address)
        ours.type("textarea", TEXT, delay=50)
        ours.wait_for_timeout(ANSWER_S * 1e3)
        ours.keyboard.press("Tab")
        if ours.input_value("textarea") == TEXT:
            raise SystemExit("The field got no suggestion, so this would measure nothing.")
        spent = {plain: 0.0, ours: 0.0}
        for body in bodies:
            for page in spent:
                page.fill("textarea", "")
                clock = main_thread_clock(page)
                start = clock()
                page.keyboard.type(body, delay=PACE_S * 1e3)
                spent[page] += (clock() - start) / sum(map(len, bodies)) * 1e3
                page.locator("textarea").blur()
    added = spent[ours] - spent[plain]
    print(f"A plain field: {spent[plain]:.2f} ms a key")
    print(f"Added: {added:.2f} ms, {added / spent[plain]:.2f}x the plain field's")


if __name__ == "__main__":
    main()
