"""The module in real windows of GTK and Qt."""

import time

import pytest

from fcitx5.desktop import Desktop
from fcitx5.using import INLINE
from support import needs, wait_for
from test_ibus import OPENING, SYSTEM_PYTHON

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]


@pytest.mark.parametrize(
    ("toolkit", "program", "frontend"),
    [
        ("gtk", INLINE, "fcitx"),
        ("gtk", "mail", "fcitx"),
        ("gtk", INLINE, "ibus"),
        ("qt", "mail", "fcitx"),
    ],
)
def test_in_a_real_window(tmp_path, data, toolkit, program, frontend):
    needs(["Xvfb", "-help"], ["xdotool", "--version"], [SYSTEM_PYTHON, "-c", "import PyQt5"])
    with Desktop(tmp_path, data) as desktop:
        desktop.start_screen()
        desktop.start_fcitx("xcb", "classicui", settings="Correct=True")
        other = desktop.open_window("gtk", "other")
        fields = desktop.open_window(toolkit, program, frontend)
        is_inline = (program, frontend) == (INLINE, "fcitx")

        def shown():
            return bool(fields()["preedit"]), desktop.shows_popup()

        def type_for_a_suggestion(text):
            desktop.type(text)
            time.sleep(1)
            wait_for(lambda: shown() == (is_inline, not is_inline))

        def wait_for_body(ending):
            wait_for(lambda: fields()["body"].endswith(ending))

        desktop.type("See you tomorow")
        time.sleep(1)
        desktop.type(" ")
        wait_for_body("See you tomorrow ")
        desktop.press("BackSpace")
        wait_for_body("See you tomorow")

        type_for_a_suggestion(". Please let me kn")
        desktop.press("ctrl+Right")
        wait_for_body("let me know")
        type_for_a_suggestion(" if you have any qu")
        desktop.press("Tab")
        wait_for(lambda: "any questions" in fields()["body"])

        type_for_a_suggestion(". " + OPENING[:-1])
        desktop.focus("^Mail in other$")
        desktop.type("x")
        wait_for(lambda: other()["body"] == "x" and shown() == (False, False))
        desktop.focus(f"^Mail in {program}$")
        type_for_a_suggestion("u")
        desktop.click(100, 290)
        desktop.type(OPENING)
        time.sleep(1)
        assert fields()["body"].endswith(". " + OPENING)
        assert (fields()["password"], shown()) == (OPENING, (False, False))
