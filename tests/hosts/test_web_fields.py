"""`attach` of the npm package, on each kind of field in Chromium."""

import itertools

import pytest

from chromium import browser_profile, demo, needs_package

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]

START, REST = "Thanks for your help. Please let me kn", "ow if you have any questions"
BOX = "font: 16px/24px sans-serif; padding: 8px; width: 620px; height: 96px; overflow: auto"
FIELDS = {
    "textarea": f'<textarea style="{BOX}"></textarea>',
    "editable": f'<div contenteditable style="{BOX}"></div>',
}
each_field = pytest.mark.parametrize("markup", FIELDS.values(), ids=FIELDS)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    needs_package()
    with demo() as address, browser_profile(tmp_path_factory.mktemp("chromium")) as profile:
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


@each_field
def test_ghost_text_is_taken_and_undone_and_is_never_in_the_value(page, markup):
    field = Field(page, markup)
    ghost = field.write(START)
    assert ghost.startswith(REST) and field.value() == START
    assert REST not in page.evaluate("document.documentElement.outerHTML")
    assert field.write("o") == ghost[1:]
    field.press("Control+ArrowRight")
    assert field.value() == f"{START}ow" and field.ghost() == ghost[2:]
    field.press("Tab")
    assert field.value() == START + ghost
    field.press("Control+z")
    assert field.value() == f"{START}ow"


@each_field
def test_escape_hides_it_and_tab_then_leaves_the_field(page, markup):
    field = Field(page, f"{markup}<button>Send</button>")
    assert field.write(START)
    field.press("Escape")
    assert not field.ghost()
    field.press("Tab")
    assert field.value() == START and page.evaluate("document.activeElement.localName") == "button"


@each_field
def test_it_stands_at_the_cursor_and_follows_the_scrolling(page, markup):
    field = Field(page, markup)
    page.keyboard.type("\n" * 8)
    assert field.write(START)
    ((left, top, _),) = field.ghost_lines()
    assert left == pytest.approx(8.5 + field.width_of(START), abs=2) and 70 < top < 100
    page.evaluate("element.scrollTop -= 4")
    assert field.ghost() and field.ghost_lines()[0][1] == pytest.approx(top + 4, abs=1)
    page.evaluate("element.scrollTop = 0")
    assert not field.ghost()


@each_field
def test_it_wraps_as_the_text_would(page, markup):
    field = Field(page, markup)
    width = field.width_of(f"{START}ow if you") + 10
    page.evaluate(f"element.style.width = '{width}px'")
    assert field.write(START)
    first, second = field.ghost_lines()
    assert first[2] < width + 16 and second[0] == pytest.approx(8.5, abs=1)
    assert second[1] - first[1] == pytest.approx(24, abs=1)


@each_field
def test_it_covers_no_text_in_a_right_to_left_field(page, markup):
    field = Field(page, markup.replace(" style", " dir=rtl style"))
    ghost = field.write(START)
    ((left, top, right),) = field.ghost_lines()
    assert top > 8 + 20 and 0 < left < right < 640
    field.press("Control+ArrowLeft")
    assert ghost.startswith("ow") and field.value() == f"{START}ow"


@each_field
def test_it_is_silent_for_an_input_method_and_during_a_selection(page, markup):
    field, browser = Field(page, markup), page.context.new_cdp_session(page)
    assert field.write(START)
    # As pinyin does, with the keys of a real keyboard.
    key = {"type": "rawKeyDown", "key": "Process", "code": "KeyO", "windowsVirtualKeyCode": 229}
    browser.send("Input.dispatchKeyEvent", key)
    browser.send("Input.imeSetComposition", {"text": "o", "selectionStart": 1, "selectionEnd": 1})
    assert not field.ghost()
    browser.send("Input.insertText", {"text": "o"})
    assert field.ghost().startswith("w if") and field.value() == f"{START}o"
    field.press("Shift+ArrowLeft")
    assert not field.ghost()


@each_field
def test_a_word_is_never_drawn_on_two_lines(page, markup):
    field = Field(page, markup)
    page.evaluate(f"element.style.width = '{field.width_of(START) + 6}px'")
    ghost = field.write(START)
    assert page.locator("[part=ghost]").locator("..").text_content() == f"kn{ghost}"
    assert field.ghost_lines()[0][1] > 8 + 24


@each_field
def test_on_the_last_line_it_covers_no_control_and_a_click_takes_it(page, markup):
    button = "<button style='display: block; width: 640px; height: 80px' onclick=remove()></button>"
    field = Field(page, f"{markup}{button}")
    page.evaluate(f"element.style.width = '{field.width_of(START) + 90}px'")
    page.keyboard.type("\n" * 8)
    ghost = field.write(START)
    box = page.locator("[part=ghost]").bounding_box()
    assert box["y"] + box["height"] < page.locator("button").bounding_box()["y"]
    page.locator("[part=ghost]").click()
    assert field.value().endswith(START + ghost) and page.locator("button").count() == 1


@pytest.mark.parametrize(
    "markup",
    [
        f'<textarea placeholder="Write here" style="{BOX}"></textarea>',
        "<style>div:empty::before { content: 'Write here' }</style>" + FIELDS["editable"],
    ],
    ids=FIELDS,
)
def test_a_greeting_is_not_drawn_over_a_placeholder(page, markup):
    field = Field(page, markup, to="Dana", previous="Hi Sam,\n\nAny news?\n\nDana")
    assert "Dana" in field.ghost() and field.ghost_lines()[0][1] > 8 + 24
    assert field.write("H") and field.ghost_lines()[0][1] < 8 + 8


@each_field
def test_the_page_never_hears_of_a_click_on_ghost_text(page, markup):
    field = Field(page, markup)
    ghost = field.write(START)
    page.evaluate("""() => {
        window.heard = [];
        for (const name of ["pointerdown", "mousedown", "mouseup", "click"])
            document.addEventListener(name, ({ type }) => heard.push(type), { once: true });
    }""")
    page.locator("[part=ghost]").click()
    assert field.value() == START + ghost and not page.evaluate("heard")
    page.mouse.click(20, 20)
    assert len(page.evaluate("heard")) == 4


def test_tab_belongs_to_a_list_that_the_page_shows(page):
    field = Field(page, "<textarea cols=90></textarea><button>Send</button>")
    assert field.write(START)
    page.evaluate("element.ariaExpanded = 'true'")
    assert not field.ghost()
    field.press("Tab")
    assert field.value() == START


def test_enter_corrects_nothing_in_a_box_that_it_sends(page):
    send = "if (event.key === 'Enter') { window.sent = textContent; event.preventDefault(); }"
    field = Field(page, f'<div contenteditable onkeydown="{send}"></div>', correct=True)
    field.type("I sent the reprt\n")
    assert page.evaluate("sent") == "I sent the reprt"


def test_an_editable_in_a_shadow_tree_is_completed(page):
    field = Field(page, "<textarea></textarea><p></p>", correct=True)
    page.evaluate(
        """(markup) => {
            const tree = document.querySelector("p").attachShadow({ mode: "closed" });
            tree.innerHTML = markup;
            field.detach();
            (window.element = tree.firstChild).focus();
            window.field = composer.attach(element, { correct: true });
        }""",
        FIELDS["editable"],
    )
    field.type("I sent the reprt. ")
    ghost = field.write(START)
    field.press("Tab")
    assert ghost and field.value() == f"I sent the report. {START}{ghost}"


@pytest.mark.parametrize("word", ["<b>rep</b>r", "rep<img>r", "<a href=#>re</a>pr"])
def test_a_correction_never_costs_a_format_or_a_picture(page, word):
    field = Field(page, f"<div contenteditable>I sent the {word}</div>", correct=True)
    field.press("End")
    before = page.evaluate("element.innerHTML")
    field.type("t ")
    assert page.evaluate("element.innerHTML") == f"{before}t&nbsp;"


@each_field
def test_a_space_corrects_and_backspace_takes_that_back(page, markup):
    field = Field(page, markup, correct=True)
    field.write("👍 I will see you tomorow")
    field.write(" ")
    assert field.value() == "👍 I will see you tomorrow "
    field.press("Backspace")
    field.write(" ")
    assert field.value() == "👍 I will see you tomorow "


@each_field
def test_the_browsers_undo_takes_a_correction_back_for_good(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the reprt ")
    assert field.value() == "I sent the report "
    field.press("Control+z")
    field.type(" now")
    assert field.value() == "I sent the reprt now"


@each_field
def test_ordinary_keys_are_the_browsers_and_are_undone_together(page, markup):
    field = Field(page, markup, correct=True)
    page.evaluate("""() => {
        window.prevented = [];
        element.addEventListener("beforeinput", (event) => prevented.push(event.defaultPrevented));
    }""")
    for key in "Please let me know. ":
        field.write(key)
    field.press("Backspace")
    assert field.value() == "Please let me know." and page.evaluate("prevented") == [False] * 21
    field.press("Control+z")
    field.press("Control+z")
    assert not field.value().strip()


@pytest.mark.parametrize(
    "markup",
    [*FIELDS.values(), "<div contenteditable><p><br></p></div>"],
    ids=[*FIELDS, "paragraphs"],
)
def test_enter_corrects_and_backspace_takes_that_back(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the reprt\n")
    assert field.value().split("\n")[:2] == ["I sent the report", ""]
    field.press("Backspace")
    field.type(".")
    assert field.value() == "I sent the reprt."


def test_enter_after_a_slip_still_starts_an_item_of_a_list(page):
    field = Field(page, "<ul contenteditable><li><br></li></ul>", correct=True)
    field.type("Send the reprt\nCall")
    assert page.locator("li").all_inner_texts() == ["Send the report", "Call"]


@each_field
def test_a_correction_that_comes_late_is_made_by_a_later_key(page, markup):
    field = Field(page, markup, correct=True)
    field.type("I sent the rep")
    # In one task, so that no answer can come between the keys.
    page.evaluate("""() => {
        for (const data of "rt ") {
            const event = { inputType: "insertText", data, cancelable: true };
            if (element.dispatchEvent(new InputEvent("beforeinput", event)))
                document.execCommand("insertText", false, data);
        }
    }""")
    field.ghost()
    assert field.value() == "I sent the reprt "
    field.type("to")
    assert field.value() == "I sent the report to"


@each_field
def test_the_space_after_a_pick_gives_way(page, markup):
    field = Field(page, markup, correct=True, candidates=3)
    field.write("I will see you tomo")
    field.pick("tomorrow")
    assert field.value() == "I will see you tomorrow "
    field.type(". Thanks")
    assert field.value() == "I will see you tomorrow. Thanks"

    field = Field(page, markup, correct=True, candidates=3)
    field.write("I will see you tomo at noon")
    for _ in " at noon":
        field.press("ArrowLeft")
    field.pick("tomorrow")
    assert field.value() == "I will see you tomorrow at noon"


@each_field
def test_a_pick_inside_a_word_replaces_all_of_it(page, markup):
    field = Field(page, markup, correct=True, candidates=3)
    field.write("👍 See you tonihht, then")
    for _ in "hht, then":
        field.press("ArrowLeft")
    field.pick("tonight")
    assert field.value() == "👍 See you tonight, then"


@each_field
def test_one_undo_takes_back_a_pick_and_its_space(page, markup):
    field = Field(page, markup, candidates=3)
    field.write("I will see you tomo")
    field.pick("tomorrow")
    field.press("Control+z")
    assert field.value() == "I will see you tomo"


@pytest.mark.parametrize(
    ("markup", "options", "word"),
    [
        ("<p lang=de><textarea cols=90></textarea>", {}, "reprt"),
        ("<p lang=deutsch><textarea cols=90></textarea>", {}, "reprt"),
        ("<p lang=de><textarea cols=90 lang=en-GB></textarea>", {}, "report"),
        ("<p lang=de><textarea cols=90></textarea>", {"language": "en"}, "report"),
        ("<textarea cols=90 autocorrect=off></textarea>", {}, "reprt"),
        ("<div contenteditable autocorrect=OFF></div>", {}, "reprt"),
        ("<form autocorrect=off><input size=90></form>", {}, "reprt"),
        ("<form autocorrect=off><input size=90 autocorrect=on></form>", {}, "report"),
    ],
)
def test_the_page_may_stop_corrections_but_not_ghost_text(page, markup, options, word):
    field = Field(page, markup, correct=True, **options)
    field.write("I sent the reprt")
    field.write(" ")
    assert field.value() == f"I sent the {word} "
    assert field.write("today. Please let me kn").startswith(REST)


@pytest.mark.parametrize(("name", "value"), [("lang", "fr"), ("autocorrect", "off")])
def test_the_page_may_stop_them_later(page, name, value):
    field = Field(page, "<form><textarea></textarea></form>", correct=True)
    field.write("I sent the reprt")
    page.evaluate("(given) => element.form.setAttribute(...given)", [name, value])
    field.type(" to")
    assert field.value() == "I sent the reprt to"


def test_paragraphs_of_an_editable_are_lines(page):
    markup = "<div contenteditable><p>Hi <b>Dana</b>,</p><p>See you.</p><p>Thanks,<br>S</p></div>"
    field = Field(page, markup, sender="Samira Reed")
    field.press("Control+End")
    assert field.ghost().startswith("amira")


@pytest.mark.parametrize(
    "attribute",
    ["type=password", "autocomplete=one-time-code", "style='-webkit-text-security: disc'"],
)
def test_a_password_field_is_silent_even_while_it_is_shown(page, attribute):
    assert Field(page, "<input size=90>").write(START)
    field = Field(page, f"<input size=90 {attribute}>")
    assert not field.write(START)
    page.evaluate("(name) => element.removeAttribute(name)", attribute.partition("=")[0])
    assert not field.write("o")


ADDRESS = "Harbour Lane 4\n\nWickford <b>WK1</b>"


@pytest.fixture
def page_with_entries(page):
    page.evaluate("""async () => {
        const { Composer } = await import("/dist/browser.js");
        window.plain = composer;
        window.composer = await Composer.open({ bundle: "/bundle.ecb", profile: "sam" });
    }""")
    yield page
    page.evaluate("async () => { await composer.close(); window.composer = plain; }")


def field_with_entries(page, markup):
    field = Field(page, markup)
    page.evaluate(
        """async (address) => {
            await composer.profile.add(address, "hbl");
            await composer.profile.add("Wickford Quay", "wkq");
            field.detach();
            window.field = composer.attach(element);
        }""",
        ADDRESS,
    )
    return field


@each_field
def test_an_entry_takes_the_place_of_its_shortcut(page_with_entries, markup):
    field = field_with_entries(page_with_entries, markup)
    assert field.write("👍 Send it to hbl") == ADDRESS
    assert field.ghost_lines()[0][1] > 8 + 20
    field.press("Tab")
    assert field.value().replace("\n\n\n", "\n\n") == f"👍 Send it to {ADDRESS}"
    field.press("Control+z")
    assert field.value() == "👍 Send it to hbl"


@each_field
def test_an_entry_is_taken_word_by_word(page_with_entries, markup):
    field = field_with_entries(page_with_entries, markup)
    assert field.write("Send it to wkq")
    field.press("Control+ArrowRight")
    assert field.value() == "Send it to Wickford" and field.ghost() == " Quay"
    field.press("Tab")
    assert field.value() == "Send it to Wickford Quay"


@pytest.mark.parametrize(
    "markup", ["<input size=90>", "<textarea cols=90 maxlength=30></textarea>"]
)
def test_an_entry_is_not_shown_where_it_would_be_cut(page_with_entries, markup):
    field = field_with_entries(page_with_entries, markup)
    assert not field.write("To hbl") and not page_with_entries.evaluate("field.take()")
    assert field.write(" or wkq") == "Wickford Quay"
    field.press("Tab")
    assert field.value() == "To hbl or Wickford Quay"
