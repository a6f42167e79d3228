"""The CPU time of a key in Chromium, against a plain field's and the native core's."""

import argparse
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, get_args

from playwright.sync_api import Browser, Page, sync_playwright

import edge_compose as ec
from common import first_keys
from edge_compose._cli.demo_server import DemoServer, as_one_file, read_package

Power = Literal["balanced", "saver"]
Mails = list[dict[str, str]]

PACE_S = 0.12
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*",
]
FIELDS = {
    "textarea": "<textarea id=field spellcheck=false></textarea>",
    "editable": "<div id=field contenteditable spellcheck=false></div>",
}
OPEN = """async ([markup, power]) => {
    document.body.innerHTML = markup;
    Object.assign(field.style, { width: "600px", height: "200px" });
    const { Composer } = await import("/dist/browser.js");
    if (power) window.composer = await Composer.open({ bundle: "/bundle.ecb", power });
}"""
ATTACH = """async (context) => {
    window.attached?.detach();
    field["value" in field ? "value" : "textContent"] = "";
    field.focus();
    window.attached = window.composer?.attach(field, context);
    await window.attached?.settled();
}"""


def context_of(mail: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in mail.items() if name != "body"}


def native_seconds(bundle: Path, mails: Mails, power: Power) -> float:
    spent = 0.0
    with ec.Composer(bundle, device="cpu", threads=1, power=power) as composer:
        for mail in mails:
            with composer.session() as session:
                session.update(**context_of(mail))  # type: ignore[arg-type]
                session.edit("")
                session.wait()
                spent -= time.process_time()
                for typed in range(len(mail["body"])):
                    session.edit(mail["body"][: typed + 1])
                    time.sleep(PACE_S)
                spent += time.process_time()
    return spent


def main_thread_clock(page: Page) -> Callable[[], float]:
    own = page.context.new_cdp_session(page)
    own.send("Performance.enable", {"timeDomain": "threadTicks"})
    return lambda: next(
        one["value"]
        for one in own.send("Performance.getMetrics")["metrics"]
        if one["name"] == "TaskDuration"
    )


def typing_seconds(browser: Browser, page: Page, text: str) -> tuple[float, float]:
    """Of all pages' processes, and of this page's main thread."""
    whole, own = browser.new_browser_cdp_session(), main_thread_clock(page)

    def clocks() -> tuple[float, float]:
        processes = whole.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(one["cpuTime"] for one in processes if one["type"] == "renderer"), own()

    start = clocks()
    page.keyboard.type(text, delay=PACE_S * 1e3)
    end = clocks()
    return end[0] - start[0], end[1] - start[1]


def compare(browser: Browser, address: str, mails: Mails, markup: str, power: Power) -> list[float]:
    """`typing_seconds` of a plain field, then of an attached one. They take turns, mail by mail."""
    with browser.new_page() as plain, browser.new_page() as attached:
        for page, given in (plain, None), (attached, power):
            page.goto(f"{address}plain.html")
            page.evaluate(OPEN, [markup, given])
        runs = []
        for mail in mails:
            times: list[float] = []
            for page in plain, attached:
                page.evaluate(ATTACH, context_of(mail))
                times += typing_seconds(browser, page, mail["body"])
                page.evaluate("field.blur()")  # or its cursor would go on blinking
            runs.append(times)
    return [sum(column) for column in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--keys", type=int, default=300, help="default: %(default)s")
    parser.add_argument("--field", choices=FIELDS, default="textarea", help="default: %(default)s")
    parser.add_argument("--power", choices=get_args(Power), default="balanced")
    parser.add_argument("--bundle", type=Path, help="default: the mobile bundle")
    arguments = parser.parse_args()
    bundle = arguments.bundle or ec.prepare(preset="mobile")
    mails = first_keys(arguments.mail, arguments.keys)
    keys = sum(len(mail["body"]) for mail in mails)
    package = read_package(Path(__file__).parent.parent / "web")
    package["/plain.html"] = b"<!doctype html><body>"

    with DemoServer(package, as_one_file(bundle), 0) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        times = compare(browser, server.address, mails, FIELDS[arguments.field], arguments.power)
        server.shutdown()
    times.append(native_seconds(bundle, mails, arguments.power))
    plain, plain_main, whole, main_thread, native = (seconds / keys * 1e3 for seconds in times)
    print(f"A plain field: {plain:.1f} ms a key, {plain_main:.2f} of them on the main thread")
    added = whole - plain
    print(f"Added in all: {added:.1f} ms, {added / native:.2f}x the native {native:.1f} ms")
    added = main_thread - plain_main
    print(f"Added on the main thread: {added:.2f} ms, {added / plain_main:.2f}x the plain field's")


if __name__ == "__main__":
    main()
