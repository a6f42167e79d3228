"""The sample's configuration, installed as the docs say, in a real Neovim that gets real keys."""

import os
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import pytest

import edge_compose as ec
from serve_client import PATIENCE, SERVE, accepted_in
from support import REPOSITORY, needs, output_of, wait_for

pytestmark = [pytest.mark.real, pytest.mark.host, pytest.mark.slow]

HEAD = "From: Sam Reed <sam@example.com>\nTo: Dana Fox <d@example.com>\nSubject: Re: Budget\n\n"
QUOTE = "\nOn Mon, Jan 05, 2026 at 09:00:00AM +0000, Dana Fox wrote:\n> Could you send it?\n"
GHOST = (
    "map(nvim_buf_get_extmarks(0, nvim_create_namespace('nvim.lsp.inline_completion'), 0, -1,"
    " {'details': v:true}), {_, mark -> mark[3].virt_text[0][0]})->join()"
)


class Neovim:
    def __init__(self, folder):
        self._folder = folder

    def _remote(self, *arguments):
        return output_of(
            "nvim", "--clean", "--headless", "--server", "./socket", *arguments, cwd=self._folder
        )

    def press(self, keys):
        self._remote("--remote-send", keys)

    def value(self, expression):
        return self._remote("--remote-expr", expression)

    def wait_for(self, expression, start):
        wait_for(lambda: self.value(expression).startswith(start))


@contextmanager
def editing(mail):
    needs(["nvim", "--clean", "--headless", "+if has('nvim-0.12') | quit | endif", "+cquit"])
    folder = mail.parent
    (plugins := folder / "nvim" / "plugin").mkdir(parents=True)
    shutil.copy(REPOSITORY / "samples" / "neovim" / "edge_compose.lua", plugins)
    # The command of this Python, with a profile that is not the user's.
    options = ["--bundle", str(ec.prepare()), "--profile", str(folder / "profile")]
    command = folder / "edge-compose"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(SERVE[:-1])} "$@" {shlex.join(options)}\n')
    command.chmod(0o755)
    places = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = os.environ | places | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    start = ["nvim", "--headless", "--listen", "./socket", mail.name]
    with subprocess.Popen(start, cwd=folder, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            wait_for((folder / "socket").exists)
            neovim = Neovim(folder)
            neovim.wait_for("maparg('<Tab>', 'i', 0, 1).desc", "Take the ghost text")
            yield neovim
            neovim.press("<Esc>:wq<CR>")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("name", "line_end"), [("mutt-host-1000-1-2", "\n"), ("aerc-compose-1.eml", "\r\n")]
)
def test_tab_takes_the_ghost_text_of_a_reply(tmp_path, name, line_end):
    mail = tmp_path / name
    mail.write_text(HEAD + "\n" + QUOTE, encoding="utf-8", newline=line_end)
    with editing(mail) as neovim:
        neovim.press("5GiHi D")
        neovim.wait_for(GHOST, "ana,")
        # Tab comes before Neovim asks again, so it holds the completion of an older text.
        neovim.press("x<Tab>")
        neovim.wait_for("getline('.') =~ 'x'", "1")
        assert neovim.value("getline('.')") == "Hi Dx"
        neovim.press("<BS>ana,<CR><CR>Done 👍 Please let me know if you have any qu")
        neovim.wait_for(GHOST, "estions")
        ghost = neovim.value(GHOST)
        neovim.press("es<Tab>")
        neovim.wait_for("getline('.') =~ 'questions'", "1")
    body = f"Hi Dana,\n\nDone 👍 Please let me know if you have any qu{ghost}\n"
    assert mail.read_bytes() == (HEAD + body + QUOTE).replace("\n", line_end).encode()
    wait_for((tmp_path / "profile" / "memory.log").exists)
    wait_for(lambda: accepted_in(tmp_path / "profile") == 1)


def test_tab_replaces_a_shortcut(tmp_path):
    ec.Profile(tmp_path / "profile").add("Sorry for the wait, {to}.\nIt is on its way.", ";w")
    (mail := tmp_path / "mutt-host-1000-1-2").write_text(HEAD + "\n", encoding="utf-8")
    with editing(mail) as neovim:
        neovim.press("5Gi;w")
        wait_for(lambda: "for the wait" in neovim.value(GHOST))
        neovim.press("<Tab>")
        neovim.wait_for("getline('.')", "It is")
    assert mail.read_text("utf-8") == HEAD + "Sorry for the wait, Dana.\nIt is on its way.\n"
