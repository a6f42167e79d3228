"""The ghost text of `attach`, on each kind of field in Chromium."""

import pytest

from field_page import BOX, FIELDS, REST, START, Field, blank_page, each_field

pytestmark = [pytest.mark.slow, pytest.mark.web, pytest.mark.real]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with blank_page(tmp_path_factory.mktemp("chromium")) as page:
        yield page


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
