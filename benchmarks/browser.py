"""The CPU time of a key in Chromium, against the native core's. It needs the npm package built."""

import argparse
import shutil
import statistics
import threading
import time
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, sync_playwright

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
OPEN = """async (power) => {
    const { Composer } = await import("/dist/browser.js");
    window.composer = await Composer.open({ bundle: "/bundle.ecb", power });
}"""
ATTACH = """async (context) => {
    const body = document.querySelector("textarea");
    window.field?.detach();
    body.value = "";
    body.focus();
    window.field = window.composer?.attach(body, context);
    await window.field?.settled();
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


def page_seconds(browser: Browser, address: str, mails: Mails, power: Power | None) -> list[float]:
    """Of the page's whole process, and of its main thread. With no `power` the field is plain."""
    with browser.new_page() as page:
        page.goto(f"{address}plain.html")
        if power:
            page.evaluate(OPEN, power)
        whole, own = browser.new_browser_cdp_session(), page.context.new_cdp_session(page)
        own.send("Performance.enable", {"timeDomain": "threadTicks"})

        def clocks() -> tuple[float, float]:
            processes = whole.send("SystemInfo.getProcessInfo")["processInfo"]
            metrics = own.send("Performance.getMetrics")["metrics"]
            return (
                sum(one["cpuTime"] for one in processes if one["type"] == "renderer"),
                next(one["value"] for one in metrics if one["name"] == "TaskDuration"),
            )

        spent = [0.0, 0.0]
        for mail in mails:
            page.evaluate(ATTACH, context_of(mail))
            before = clocks()
            page.keyboard.type(mail["body"], delay=PACE_S * 1e3)
            spent = [
                was + end - start for was, start, end in zip(spent, before, clocks(), strict=True)
            ]
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--keys", type=int, default=300, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--bundle", type=Path, help="default: the mobile bundle")
    arguments = parser.parse_args()
    bundle = arguments.bundle or ec.prepare(preset="mobile")
    mails = first_keys(arguments.mail, arguments.keys)
    keys = sum(len(mail["body"]) for mail in mails)
    package = read_package(Path(__file__).parent.parent / "web")
    package["/plain.html"] = (
        b"<!doctype html><textarea rows=12 cols=70 spellcheck=false></textarea>"
    )

    with DemoServer(package, as_one_file(bundle), 0) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        plain, plain_main = page_seconds(browser, server.address, mails, None)
        print(f"A plain field: {plain / keys * 1e3:.1f} ms, {plain_main / keys * 1e3:.2f} on main")
        powers: list[Power] = ["balanced", "saver"]
        for power in powers:
            runs = [
                (
                    *page_seconds(browser, server.address, mails, power),
                    native_seconds(bundle, mails, power),
                )
                for _ in range(arguments.rounds)
            ]
            whole, own, native = (statistics.median(each) for each in zip(*runs, strict=True))
            print(
                f"{power}, beyond the plain field: {(whole - plain) / keys * 1e3:.1f} ms a key, "
                f"{(whole - plain) / native:.2f}x the native {native / keys * 1e3:.1f} ms; "
                f"{(own - plain_main) / keys * 1e3:.2f} ms on the main thread"
            )
        server.shutdown()


if __name__ == "__main__":
    main()
