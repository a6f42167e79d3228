"""`read_mail` on each kind of source, as people save them."""

import json
import mailbox
import os
import plistlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from edge_compose.mail import Mail, Tally, charsets, read_mail, reply_context
from edge_compose.shared.errors import InputError

EML = """\
From: Ann Lee <Ann@example.com>
To: "Ek, Bo" <bo@example.com>, x1@example.com, Team: Cy <cy@example.com>;
Subject: Re: Café
Date: Fri, 3 May 2024 10:00:00 +0200
Content-Type: text/plain; charset=utf-8

“Tuesday” works.

From what I hear it is free.
--\x20
Example Ltd

> On 3 May 2024, at 09:15, Bo Ek <bo@example.com> wrote:
>
> When?
>
> Sent from my iPhone
>
>> Shall we meet?
"""
MAIL = Mail(
    subject="Re: Café",
    previous="When?",
    to="Bo Ek, Cy",
    body="“Tuesday” works.\n\nFrom what I hear it is free.",
    writer="ann@example.com",
    date="2024-05-03T10:00:00+02:00",
    signature="Example Ltd",
    sender="Ann Lee",
)
ENVELOPE = "From ann@example.com Fri May  3 10:00:00 2024\n"
ROW = json.dumps(vars(MAIL) | {"id": 1}, ensure_ascii=False) + "\n"
SAVED: dict[str, Callable[[str], bytes]] = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def numbered(number: int) -> str:
    return f"From: ann@example.com\n\nMail {number}\n"


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("text", "count"),
    [(EML, 1), (f"{ENVELOPE}{EML}\n" * 200, 200), (ROW * 400, 400)],
    ids=["eml", "mbox", "jsonl"],
)
def test_files_read_the_same_however_saved(
    tmp_path: Path, saved: str, text: str, count: int
) -> None:
    path = tmp_path / "export.dat"
    path.write_bytes(SAVED[saved](text))
    path.chmod(0o444)
    assert list(read_mail(path)) == [MAIL] * count


def test_decomposed_letters_are_composed(tmp_path: Path) -> None:
    assert list(read_mail(write(tmp_path / "a.eml", EML.replace("é", "e\u0301")))) == [MAIL]
    (mail,) = read_mail(write(tmp_path / "b.eml", "To: bo@example.com\n\n" + "e\u0301 " * 500))
    assert mail.body.split() == ["é"] * 500


def test_an_mbox_of_the_standard_library_is_read_and_left_alone(tmp_path: Path) -> None:
    path = tmp_path / "Sent"
    box = mailbox.mbox(path)
    box.add(EML.encode())
    box.close()
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert list(read_mail(str(path))) == [MAIL]
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_maildir_with_sub_folders(tmp_path: Path) -> None:
    names = ["cur/1:2,S", "new/2", ".Sent/cur/3:2,", "tmp/4", ".Sent/tmp/5", ".git/6.eml"]
    for number, name in enumerate(names, 1):
        write(tmp_path / name, numbered(number))
    write(tmp_path / "dovecot-uidlist", "3 V1 N1\n")
    assert [mail.body for mail in read_mail(tmp_path)] == ["Mail 1", "Mail 2", "Mail 3"]


def test_a_folder_is_read_in_order_and_bad_files_are_reported(tmp_path: Path) -> None:
    files = {"b.EML": numbered(2), "a.eml": numbered(1), "old/c": numbered(3), "bad.eml": ""}
    for name, text in (files | {"README": "Exported mail"}).items():
        write(tmp_path / name, text)
    errors: list[InputError] = []
    bodies = [mail.body for mail in read_mail(tmp_path, errors.append)]
    assert bodies == ["Mail 1", "Mail 2", "Mail 3"]
    assert ["bad.eml: it is empty" in str(error) for error in errors] == [True]


def test_json_bodies_pass_unchanged_but_for_line_ends(tmp_path: Path) -> None:
    row = {"body": " a\r\n> b\u2028\n-- \nc ", "to": ["Bo", "Cy"], "subject": None, "writer": 7}
    path = write(tmp_path / "a.jsonl", json.dumps(row, ensure_ascii=False))
    assert list(read_mail(path)) == [Mail(body=" a\n> b\u2028\n-- \nc ", to="Bo, Cy", writer="7")]


@pytest.mark.parametrize(
    "bad",
    [
        '{"body": "secret',
        "secret",
        '["secret"]',
        '{"text": "secret"}',
        '{"body": "secret", "subject": {}}',
        '{"body": ' + "[" * 100_000,
    ],
    ids=range(6),
)
@pytest.mark.parametrize("before", [0, 1])
def test_a_bad_row_is_reported_with_its_line(tmp_path: Path, bad: str, before: int) -> None:
    path = write(tmp_path / "a.jsonl", f"\n{ROW * before}{bad}\n{ROW}")
    with pytest.raises(InputError, match=rf"a\.jsonl, line {2 + before}: ") as caught:
        list(read_mail(path))
    assert "secret" not in str(caught.value)
    assert caught.value.__context__ is None
    errors: list[InputError] = []
    assert list(read_mail(path, errors.append)) == [MAIL] * (before + 1)
    assert [str(error) for error in errors] == [str(caught.value)]


def test_a_bad_message_in_an_mbox_is_reported_with_its_number(tmp_path: Path) -> None:
    path = write(tmp_path / "box", ENVELOPE + ENVELOPE.join([numbered(1), "junk\n", numbered(3)]))
    errors: list[InputError] = []
    assert [mail.body for mail in read_mail(path, errors.append)] == ["Mail 1", "Mail 3"]
    assert ["box, message 2 (line 5)" in str(error) for error in errors] == [True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"PK\x03\x04\0\0", "binary"),
        (b"From here on it is prose.\n", "no known mail format"),
        (b'[\n{"body": "a"}\n]', "JSON array"),
    ],
)
def test_a_source_that_is_no_mail_always_raises(
    tmp_path: Path, content: bytes | None, cause: str
) -> None:
    path = tmp_path / "source"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"source: .*{cause}"):
        list(read_mail(path, lambda error: None))


def test_a_folder_without_mail_raises(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="no mail in it"):
        list(read_mail(tmp_path))


@pytest.mark.parametrize(
    ("header", "automatic"),
    [
        ("Auto-Submitted: auto-replied", True),
        ("Auto-Submitted: no", False),
        ("Precedence: bulk", True),
        ("Precedence: list", False),
        ("Return-Path: <>", True),
        ("From: Shop <no-reply@example.com>", True),
        ("From: MAILER-DAEMON@example.com", True),
        ("From: bruno.replyn@example.com", False),
        ("Subject: Automatic reply: Plan", True),
    ],
)
def test_automatic_mail_is_marked(tmp_path: Path, header: str, automatic: bool) -> None:
    (mail,) = read_mail(write(tmp_path / "a.eml", f"{header}\nTo: bo@example.com\n\nHi"))
    assert mail.automatic is automatic


def test_previous_under_a_header_block_stops_at_the_next_one(tmp_path: Path) -> None:
    block = "From: Bo\nSent: 3 May 2024 09:15\nTo: Ann\nSubject: Plan\n\n"
    text = f"From: ann@example.com\nDate: soon\n\nYes.\n\n{block}When?\n\n{block}Older."
    (mail,) = read_mail(write(tmp_path / "a.eml", text))
    assert (mail.body, mail.previous, mail.date) == ("Yes.", "When?", "soon")


def test_repr_shows_no_text() -> None:
    assert repr(MAIL) == f"<Mail of {len(MAIL.body)} characters>"


def bodies(path: Path, **options: Any) -> list[str]:
    return [mail.body for mail in read_mail(path, **options)]


def test_the_encoding_of_json_lines_is_detected_or_named(
    tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    path = tmp_path / "a.jsonl"
    path.write_bytes(ROW.encode("cp1252"))
    assert list(read_mail(path)) == [MAIL]
    charsets._report_guess.cache_clear()
    path.write_bytes('{"body": "Привет"}'.encode("cp1251"))
    assert bodies(path) == bodies(path) == ["Привет"]
    assert caplog.text.count("read as cp1251") == 1
    path.write_bytes('{"body": "Café"}'.encode("cp850"))
    assert bodies(path, encoding="cp850") == ["Café"]


def test_a_line_in_another_encoding_spoils_no_other(tmp_path: Path) -> None:
    path = tmp_path / "a.jsonl"
    path.write_bytes(ROW.encode("cp1252") + ROW.encode())
    errors: list[InputError] = []
    assert list(read_mail(path, errors.append)) == [MAIL]
    assert ["line 1: it is not in the encoding" in str(error) for error in errors] == [True]


def test_an_encoding_is_for_messages_that_name_none(tmp_path: Path) -> None:
    path = tmp_path / "box"
    unlabelled = f"{ENVELOPE}Subject: План\n\nПривет\n\n".encode("cp866")
    path.write_bytes(unlabelled + (ENVELOPE + EML).encode())
    first, second = read_mail(path, encoding="ibm866")
    assert (first.subject, first.body, second) == ("План", "Привет", MAIL)
    with pytest.raises(InputError, match="not a known one"):
        bodies(path, encoding="zlib")


@pytest.mark.parametrize(
    "envelope",
    [
        "From ",
        "From",
        "From - Sat Apr 12 2025 15:59:28",
        "From 17@xxx Mon Mar 04 10:00:00 +0000 2024",
        "From ann Sat, 12 Apr 2025 15:59:28 +0200",
        "From ann@example.com",
    ],
)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_any_clients_separator_parts_an_mbox(tmp_path: Path, envelope: str, gap: str) -> None:
    text = "".join(f"{envelope}\nX-Any: 1\n{numbered(number)}{gap}" for number in (1, 2, 3))
    assert bodies(write(tmp_path / "Sent", text)) == ["Mail 1", "Mail 2", "Mail 3"]


@pytest.mark.parametrize(
    "text",
    [
        "I am away.\nFrom Mon Jan 5 10:00 until Friday I am in Rome.",
        "Away:\n\nFrom next Mon Jan 5 10:00 until Friday\nNote: call me",
        "The trip:\n\nFrom Leeds\nTo: York",
    ],
)
def test_a_sentence_starts_no_message(tmp_path: Path, text: str) -> None:
    assert bodies(write(tmp_path / "Sent", f"{ENVELOPE}Subject: a\n\n{text}\n")) == [text]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_an_mbox_may_come_through_a_pipe() -> None:
    source, sink = os.pipe()
    os.write(sink, (ENVELOPE + EML).encode() * 2)
    os.close(sink)
    assert list(read_mail(f"/dev/fd/{source}")) == [MAIL] * 2
    os.close(source)


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("X-Gmail-Labels: Drafts", "draft"),
        ("X-Gmail-Labels: Opened,\n Trash,Sent", "deleted"),
        ("X-Gmail-Labels: Spam,Unread", "spam"),
        ("X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,Entw=C3=BCrfe?=", "draft"),
        ('X-Gmail-Labels: Sent,Contract drafts,"Old, Trash"', None),
        ("X-Mozilla-Status: 0009", "deleted"),
        ("X-Mozilla-Status: 0011", None),
        ("X-Mozilla-Status2: 00200000", "deleted"),
        ("X-Status: AD", "deleted"),
        ("X-Status: DELIVERED", None),
        ("Content-Type: application/pkcs7-mime; smime-type=signed-data", "encrypted"),
    ],
)
def test_mail_that_its_client_marked_is_counted(tmp_path: Path, header: str, reason: str) -> None:
    path = write(tmp_path / "box", f"{ENVELOPE}{header}\n{numbered(1)}\n{ENVELOPE}{numbered(2)}")
    tally = Tally()
    assert bodies(path, tally=tally) == (["Mail 2"] if reason else ["Mail 1", "Mail 2"])
    assert tally.skipped == ({reason: 1} if reason else {})


def test_a_maildirs_flags_and_folders_are_heeded(tmp_path: Path) -> None:
    names = ["cur/1:2,S", "cur/2:2,ST", "cur/3:2,DS", "cur/4;2,T", "new/5.DT", ".Junk/cur/6:2,"]
    names += [".INBOX.Entw&APw-rfe/new/7", ".Trash.Old/cur/8"]
    for number, name in enumerate(names, 1):
        write(tmp_path / name, numbered(number))
    tally = Tally()
    assert bodies(tmp_path, tally=tally) == ["Mail 1", "Mail 5"]
    assert tally.summary() == "Skipped 2 drafts, 1 spam mail, 3 deleted mails."


@pytest.mark.parametrize(
    "name",
    ["Trash", "Junk.mbox", "Trash.sbd/Work", "Deleted Messages.mbox/mbox", "Brouillons/a.mbox"],
)
def test_a_bin_is_skipped_unless_it_is_asked_for(tmp_path: Path, name: str) -> None:
    write(tmp_path / "draft.eml", numbered(1))
    write(tmp_path / name, ENVELOPE + numbered(2))
    tally = Tally()
    assert (bodies(tmp_path, tally=tally), tally.skipped.total()) == (["Mail 1"], 1)
    assert bodies(tmp_path / Path(name).parts[0]) == ["Mail 2"]


@pytest.mark.parametrize("identity", ["", "Message-ID: <1@example.com>\n"])
def test_a_mail_in_two_folders_is_one(tmp_path: Path, identity: str) -> None:
    write(tmp_path / "All", f"{ENVELOPE}X-Mozilla-Status: 0008\n{identity}{numbered(1)}")
    write(tmp_path / "Archive", ENVELOPE + identity + numbered(1))
    write(tmp_path / "Sent" / "1.eml", f"X-UID: 7\n{identity}{numbered(1)}")
    write(tmp_path / "Sent" / "2.eml", numbered(2))
    tally = Tally()
    assert bodies(tmp_path, tally=tally) == ["Mail 1", "Mail 2"]
    assert tally.skipped == {"deleted": 1, "duplicate": 1}


def test_the_message_id_says_what_is_one_mail(tmp_path: Path) -> None:
    mails = [("<1@x>", 1), ("\n <1@x> (a list's copy)", 2), ("<2@x>", 1), ("<>", 3), ("<>", 4)]
    text = "".join(f"{ENVELOPE}Message-ID: {one}\n{numbered(n)}\n" for one, n in mails)
    assert bodies(write(tmp_path / "box", text)) == ["Mail 1", "Mail 1", "Mail 3", "Mail 4"]


def emlx(text: str, flags: int = 1) -> str:
    return f"{len(text.encode()):<10}\n{text}{plistlib.dumps({'flags': flags}).decode()}"


def test_apple_mails_folders(tmp_path: Path) -> None:
    data = tmp_path / "Sent Messages.mbox" / "Data"
    path = write(data / "Messages" / "1.emlx", emlx(EML, 1 | 1 << 25 | 1 << 33))
    write(data / "Messages" / "2.partial.emlx", emlx(numbered(2)))
    for bit in (1, 6, 24):
        write(data / "Messages" / f"3{bit}.emlx", emlx(numbered(3), 1 << bit))
    write(data / "Attachments" / "2" / "theirs.eml", numbered(4))
    tally = Tally()
    assert bodies(tmp_path, tally=tally) == [MAIL.body, "Mail 2"]
    assert tally.skipped == {"deleted": 1, "draft": 1, "spam": 1}
    assert reply_context(path).previous == reply_context(path.read_bytes()).previous == MAIL.body
    with pytest.raises(InputError, match=r"damaged \.emlx"):
        bodies(write(path, emlx(EML)[:-20]))


@pytest.mark.parametrize(("name", "start"), [("a.msg", b"\xd0\xcf\x11\xe0"), ("a.pst", b"!BDN")])
def test_outlooks_files_are_named(tmp_path: Path, name: str, start: bytes) -> None:
    (tmp_path / name).write_bytes(start + bytes(500))
    for read in (bodies, reply_context):
        with pytest.raises(InputError, match="Outlook"):
            read(tmp_path / name)
    with pytest.raises(InputError, match="Outlook"):
        bodies(tmp_path)
    (tmp_path / "letter.doc").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(500))
    write(tmp_path / "text.msg", numbered(1))
    tally = Tally()
    assert (bodies(tmp_path, tally=tally), tally.skipped) == (["Mail 1"], {"outlook": 1})


def test_a_line_over_the_limit_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(charsets, "MAX_RECORD", 1 << 20)
    with pytest.raises(InputError, match="line of over 1 MiB"):
        bodies(write(tmp_path / "a.jsonl", json.dumps({"body": "a" * (1 << 20)})))
