"""What the commands do with mailboxes, odd names and a full disk."""

import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

from edge_compose._cli import main, sdk_packing
from edge_compose.shared.progress import Progress

ENVELOPE = "From - Mon Mar 04 10:00:00 2024\n"
ESCAPES = "a\x1b]0;b\x07\x9b2J\r"


@pytest.fixture
def box(tmp_path):
    headers = ["Message-ID: <1@x>"] * 2 + [
        f"X-Gmail-Labels: {x}" for x in ("Drafts", "Spam", "Bin")
    ]
    mails = (f"{ENVELOPE}{header}\nFrom: a@example.com\n\nIt is fine.\n\n" for header in headers)
    (tmp_path / "box").write_text("".join(mails))
    return str(tmp_path / "box")


def no_space(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device", "file")


def test_learn_and_eval_count_what_they_skip(box, tmp_path, tiny_bundle, capsys):
    skipped = {"duplicate": 1, "draft": 1, "spam": 1, "deleted": 1}
    learn = ["learn", box, "--profile", str(tmp_path / "profile")]
    assert main([*learn, "--json"]) == 0
    counts = json.loads(capsys.readouterr().out)
    assert (counts["learned"], counts["skipped"]) == (1, skipped)
    assert main(learn) == 0
    assert "Skipped 1 draft, 1 spam mail, 1 deleted mail, 1 duplicate." in capsys.readouterr().out
    assert main(["eval", box, "--bundle", str(tiny_bundle), "--json"]) == 0
    counts = json.loads(capsys.readouterr().out)
    assert (counts["results"][0]["mails"], counts["skipped"]) == (1, skipped)


@pytest.mark.parametrize("command", ["learn", "eval"])
def test_a_mailbox_with_no_readable_record_is_an_error(
    tmp_path, tiny_bundle, capsys, monkeypatch, command
):
    monkeypatch.setenv("EDGE_COMPOSE_HOME", str(tmp_path))
    (tmp_path / "a.jsonl").write_text('{"text": "Hello"}\n' * 2)
    words = [command, str(tmp_path / "a.jsonl"), "--bundle", str(tiny_bundle)]
    assert main(words) == 2
    assert "no record in it is readable" in capsys.readouterr().err
    assert not (tmp_path / "profile").exists()
    (tmp_path / "a.jsonl").write_bytes('{"body": "Привет"}\n'.encode("cp866"))
    assert main([*words, "--encoding", "ibm866"]) == 0


@pytest.mark.parametrize("what", ["--all", "Ann"])
def test_forget_needs_a_profile(box, tmp_path, capsys, what):
    app = tmp_path / "app"
    assert main(["learn", box, "--profile", str(app / "profile")]) == 0
    assert main(["forget", what, "--profile", str(app)]) == 2
    assert "no profile" in capsys.readouterr().err
    assert [path.name for path in app.iterdir()] == ["profile"]
    assert main(["forget", what, "--profile", str(app / "profile")]) == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["learn", ".", "--profile", ESCAPES], 2),
        (["learn", f"{ESCAPES}.eml"], 1),
        (["phrases", "good.eml", "-o", f"{ESCAPES}.set"], 1),
    ],
)
def test_escapes_in_a_name_stay_text(tmp_path, words, shown):
    (tmp_path / f"{ESCAPES}.eml").write_text("")
    (tmp_path / "good.eml").write_text("From: a@example.com\n\nHello")
    command = [sys.executable, "-m", "edge_compose", *words]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path)
    output = (done.stdout + done.stderr).decode()
    assert output.replace("\n", "").isprintable()
    assert output.count(r"a\x1b]0;b\x07\x9b2J\r") == shown


def test_escapes_stay_text_in_a_progress_bar(capsys):
    list(Progress(True).track("a\x1b[2J", [1]))
    assert r"a\x1b[2J" in capsys.readouterr().err


def test_a_full_disk_leaves_the_old_report(box, tmp_path, tiny_bundle, capsys, monkeypatch):
    pytest.importorskip("matplotlib")
    report = tmp_path / "out" / "report.html"
    report.parent.mkdir()
    report.write_text("old")
    monkeypatch.setattr(os, "fsync", no_space)
    assert main(["eval", box, "--bundle", str(tiny_bundle), "--report", str(report)]) == 1
    assert "report.html: No space left on device." in capsys.readouterr().err
    assert [path.read_text() for path in report.parent.iterdir()] == ["old"]


def test_a_full_disk_is_one_short_line_of_pack(tmp_path, tiny_bundle, capsys, monkeypatch):
    monkeypatch.setattr(sdk_packing, "_BUILT", tiny_bundle)
    monkeypatch.setattr(shutil, "copyfile", no_space)
    assert main(["pack", "-o", str(tmp_path / "sdk"), "--bundle", str(tiny_bundle)]) == 1
    assert f"{tmp_path / 'sdk'}: No space left on device. Check" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
