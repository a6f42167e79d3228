"""`read_mail` on each kind of source, as people save them."""

import json
import mailbox
from collections.abc import Callable
from pathlib import Path

import pytest

from edge_compose._errors import InputError
from edge_compose._mail import Mail, read_mail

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
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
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
