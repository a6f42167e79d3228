"""Writing in the demo's page: with keys in each browser, and on a phone in Chromium."""

import re

import pytest

from demo_page import Demo

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

START = "Thanks for your help. Please let me kn"
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def test_the_greeting_and_the_placeholder_take_turns(demo):
    demo.click("#body")
    assert demo.ghost.startswith("Hi Dana") and demo.read("#body", "placeholder") == ""
    assert demo.box("[part=ghost]")["top"] - demo.box("#body")["top"] < 24
    demo.press("Escape")
    assert not demo.ghost.startswith("Hi")
    demo.click("#to")
    assert not demo.ghost and demo.read("#body", "placeholder")


def test_ghost_text_on_the_last_line_covers_no_control_and_a_click_takes_it(demo):
    for filler in range(0, 60, 6):
        text = "Fine.\n" * 30 + "So, " * filler + START
        demo.paste("#body", text[:-1])
        demo.type(text[-1])
        ghost = demo.ghost
        assert ghost.startswith("ow")
        assert demo.box("[part=ghost]")["bottom"] <= demo.box("#bar")["top"]
        demo.click("[part=ghost]")
        assert demo.text == text + ghost


@pytest.mark.parametrize("typed", ["que", ""])
def test_a_word_is_not_broken_at_the_end_of_a_line(demo, typed):
    # What a chip repeats of the word, the lines that its rest is on, and whether it starts one.
    look = """() => {
        const ghost = find("[part=ghost]"), word = new Range();
        const text = [...ghost.children].find((part) => part.textContent).firstChild;
        word.setStart(text, 0);
        word.setEnd(text, /\\w+/.exec(text.data)[0].length);
        const boxes = [...word.getClientRects()].filter((box) => box.width);
        const startsLine = boxes[0].left < find("#body").getBoundingClientRect().left + 22;
        return [ghost.previousSibling.textContent, boxes.length, startsLine];
    }"""
    seen = set()
    demo.type("Thanks. Please let me kn")
    demo.type(f"ow if you have any {typed}")
    for width in range(405, 485, 4):
        demo.run("(width) => { find('#body').style.width = `${width}px`; }", width)
        demo.settle()
        assert (typed + demo.ghost).startswith("questions")
        seen.add(tuple(demo.run(look)))
    assert seen == {("", 1, False), (typed, 1, not typed)}


def test_a_correction_is_made_by_enter_too_and_undo_leaves_the_cursor_after_the_word(demo):
    demo.type("I sent the reprt ")
    assert demo.text == "I sent the report "
    demo.press("Control+z")
    demo.type("s")
    assert demo.text == "I sent the reprts"
    demo.paste("#body", "")
    demo.type("See you tomorow\n")
    assert demo.text == "See you tomorrow\n"


def test_undo_takes_as_many_presses_as_in_a_plain_field(demo):
    def presses(field):
        demo.click(field)
        for key in "I will send the budget soon":
            demo.type(key)
        count = 0
        while demo.read(field, "value") and count < 30:
            demo.press("Control+z")
            count += 1
        return count

    demo.run("() => { find('header').append(document.createElement('textarea')); }")
    assert presses("#body") == presses("header textarea") < 10


def test_the_space_after_a_pick_gives_way(demo):
    def pick():
        demo.press(f"Alt+{demo.bar.index('tomorrow') + 1}")

    demo.type("I will send it tomo")
    pick()
    demo.type(".")
    assert demo.text == "I will send it tomorrow. "
    demo.paste("#body", "I will send it  at noon")
    demo.press(*["ArrowLeft"] * 8)
    demo.type("tomo")
    pick()
    assert demo.text == "I will send it tomorrow at noon"
    assert demo.read("#median").endswith(" ms")


@only_chromium
def test_the_page_asks_only_its_server_and_nothing_once_it_is_ready(browser, demo_site):
    requests = []

    def note(request):
        requests.append(request.url)

    browser.driver.context.on("request", note)
    demo = Demo(browser, demo_site.address)
    loaded = len(requests)
    demo.type(START)
    demo.click("#learn")
    demo.wait_to_say("Learned")
    browser.driver.context.remove_listener("request", note)
    assert len(requests) == loaded and all(url.startswith(demo_site.address) for url in requests)
    assert f"{demo_site.address}bundle.ecb" in requests
    demo.on_profile("erase()")


@pytest.fixture
def phone(demo):
    """Gives a function that taps."""
    driver = demo.page.driver
    size, tools = driver.viewport_size, driver.context.new_cdp_session(driver)
    tools.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    driver.set_viewport_size({"width": 390, "height": 780})

    def tap(selector):
        x, y = demo.middle(selector)
        for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        demo.settle()

    yield tap
    tools.detach()
    driver.set_viewport_size(size)


@only_chromium
@pytest.mark.parametrize("height", [780, 400, 200])
def test_on_a_phone_the_bar_is_above_the_keyboard_and_all_can_be_tapped(demo, phone, height):
    phone("#body")
    demo.page.driver.set_viewport_size({"width": 390, "height": height})
    demo.type("That is one of my respons")
    assert demo.box("#body")["top"] >= 0 and demo.box("#bar")["bottom"] <= height + 1
    assert demo.run("() => document.documentElement.scrollWidth") <= 390
    assert len(set(demo.bar)) == 3 and demo.box("#bar button")["height"] >= 44
    assert demo.run("""() => [find("#bar"), ...find("#bar").querySelectorAll("button")]
        .every((one) => one.scrollWidth <= one.clientWidth)""")
    word = demo.bar[1]
    phone("#bar button:nth-child(2)")
    assert (demo.text, demo.focus) == (f"That is one of my {word} ", "body")
    demo.paste("#body", START)
    ghost = demo.ghost
    phone("[part=ghost]")
    assert ghost and (demo.text, demo.focus) == (START + ghost, "body")


def contrast(*colours):
    def luminance(colour):
        parts = [float(part) / 255 for part in re.findall(r"[\d.]+", colour)[:3]]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_can_be_read_in_both_schemes(demo, scheme):
    pairs = demo.run(
        """(scheme) => {
            document.documentElement.style.colorScheme = scheme;
            const behind = (one) => {
                const colour = getComputedStyle(one).backgroundColor;
                return colour.startsWith("rgba") ? behind(one.parentElement) : colour;
            };
            return [...document.body.querySelectorAll(":not(progress)")].map(
                (one) => [getComputedStyle(one).color, behind(one), one.localName]);
        }""",
        scheme,
    )
    assert [name for *colours, name in pairs if contrast(*colours) < 4.5] == []
    assert (contrast(pairs[0][1], "rgb(0, 0, 0)") < 2) == (scheme == "dark")
