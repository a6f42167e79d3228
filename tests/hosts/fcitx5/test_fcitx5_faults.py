"""Fcitx5 goes on when the module is slow, damaged or thrown at."""

import pytest

from fcitx5.desktop import HERE
from fcitx5.using import assert_silent, running, suggest
from support import output_of, wait_for
from test_ibus import OPENING

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]


def test_keys_pass_while_the_model_opens(tmp_path, data_copy):
    holder = tmp_path / "holder.so"
    output_of("cc", "-shared", "-fPIC", HERE / "held_opening.c", "-o", holder)
    library = data_copy / "edge_compose/fcitx5/sdk/lib/libedge_compose.so"
    with running(tmp_path, data_copy, LD_PRELOAD=f"{holder}:{library}") as desktop:
        with desktop.fcitx.stdin:
            desktop.app("open")
            assert_silent(desktop.app)
            desktop.app("type", "e")
        assert desktop.app.shown("ghost").startswith("questions")


@pytest.mark.parametrize("damage", ["bundle", "bundle/weights.bin", "lib"])
def test_keys_pass_if_the_installation_is_damaged(tmp_path, data_copy, damage):
    damaged = data_copy / "edge_compose/fcitx5/sdk" / damage
    damaged.rename(tmp_path / "away")
    if damaged.suffix:
        damaged.write_bytes(b"cut short")
    with running(tmp_path, data_copy) as desktop:
        cause = "libedge_compose" if damage == "lib" else "Edge Compose suggests nothing"
        wait_for(lambda: cause in desktop.log.read_text())
        desktop.app("open")
        assert_silent(desktop.app)


def test_an_exception_does_not_reach_fcitx(tmp_path, data_copy):
    flags = output_of("pkg-config", "--cflags", "--libs", "Fcitx5Core").split()
    source, library = HERE / "thrower.cpp", tmp_path / "thrower"
    output_of("c++", "-std=c++20", "-shared", "-fPIC", source, *flags, "-o", f"{library}.so")
    addon = f"[Addon]\nName=Thrower\nCategory=Module\nType=SharedLibrary\nLibrary={library}\n"
    (data_copy / "fcitx5/addon/thrower.conf").write_text(addon)
    with running(tmp_path, data_copy, "thrower") as desktop:
        suggest(desktop.app)
        state = desktop.app("press", "Tab")
        assert (state["text"], state["ghost"]) == (OPENING, "")
        log = desktop.log.read_text()
        assert "Edge Compose has failed" in log and "estions" not in log
        desktop.app("type", "e")
        desktop.app.shown("ghost")
        assert desktop.app("press", "Tab")["text"].startswith(OPENING + "estions")
