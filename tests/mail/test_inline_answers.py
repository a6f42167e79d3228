"""Answers that stand in the old mail with no marks."""

import json
from pathlib import Path

import pytest

from edge_compose._cli import main
from edge_compose.mail import inline_answers, read_mail

ASKED = (
    "Hi Ann,\n\nCan you come on Tuesday?\nWe also need a room for the whole team. "
    "See the plan.\n\nThanks,\nBo"
)
HEADER = "From: Bo Ek\nSent: 3 May 2024 09:15\nTo: Ann Lee\nSubject: Plan\n\n"
ANSWERED = ASKED.replace("Tuesday?", "Tuesday? We can.").replace(
    "plan.\n", "plan.\nI have booked room 12.\n"
)
ANSWERS = "We can.\n\nI have booked room 12."


def mailbox(folder: Path, quote: str, asked: str = ASKED, html: bool = False) -> Path:
    text = f"See below.\n\n{HEADER}{quote}"
    if html:
        header, quote = HEADER.replace("\n", "<br>"), quote.replace("\n", "<br>")
        text = f'<p>See below.</p><hr><div id="divRplyFwdMsg">{header}</div><div>{quote}</div>'
    (folder / "1.eml").write_text(
        "From: Ann Lee <ann@example.com>\nTo: Bo Ek <bo@example.com>\nIn-Reply-To: <q@x>\n"
        f"Content-Type: text/{'html' if html else 'plain'}\n\n{text}"
    )
    (folder / "2.eml").write_text(f"From: Bo Ek <bo@example.com>\nMessage-ID: <q@x>\n\n{asked}")
    return folder


def found(folder: Path) -> list[str]:
    return [mail.body for mail in inline_answers(list(read_mail(folder)))]


@pytest.mark.parametrize("html", [False, True])
def test_answers_are_a_mail_of_the_one_who_replied(tmp_path: Path, html: bool) -> None:
    (mail,) = inline_answers(list(read_mail(mailbox(tmp_path, ANSWERED, html=html))))
    assert (mail.body, mail.previous) == (ANSWERS, ASKED)
    assert (mail.writer, mail.to) == ("ann@example.com", "Bo Ek")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("for the whole", "for\nthe whole"),
        ("\n", "\n\n"),
        ("the plan", "the plan<https://example.com/a>"),
        ("Thanks,", "[A picture of a room\n\nDescription generated]\nThanks,"),
        ("We also", "1. We also"),
        ("We can.", "[AL] We can."),
        ("Hi Ann,", "Take care with mail from outside.\nHi Ann,"),
        ("\nBo", "\nBo\n\nOur gateway has checked this."),
    ],
)
def test_what_a_client_or_a_gateway_changes_is_no_answer(
    tmp_path: Path, old: str, new: str
) -> None:
    assert found(mailbox(tmp_path, ASKED.replace(old, new))) == []
    assert found(mailbox(tmp_path, ANSWERED.replace(old, new))) == [ANSWERS]


def test_a_quote_that_is_not_the_whole_original_gives_nothing(tmp_path: Path) -> None:
    assert found(mailbox(tmp_path, ANSWERED.replace("a room", "a hall"))) == []
    mailbox(tmp_path, ANSWERED)
    (tmp_path / "2.eml").unlink()
    assert found(tmp_path) == []


def test_what_the_original_quoted_is_no_answer(tmp_path: Path) -> None:
    asked = "Hi Ann,\n\n> Which day suits you?\n\nTuesday does.\n\nBo"
    quote = asked.replace("> ", "").replace("does.", "does.\nGood, me too.")
    assert found(mailbox(tmp_path, quote, asked)) == ["Good, me too."]


def test_learn_stores_them_once(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    (tmp_path / "mail").mkdir()
    folder, profile = mailbox(tmp_path / "mail", ANSWERED), tmp_path / "profile"
    options = ["--from", "ann@example.com", "--profile", str(profile), "--json"]
    for source, learned in ((folder / "1.eml", 1), (folder, 1), (folder, 0)):
        assert main(["learn", str(source), *options]) == 0
        assert json.loads(capsys.readouterr().out)["learned"] == learned
    stored = (profile / "memory.log").read_bytes()
    assert b"I have booked room" in stored
    assert b"whole team" not in stored
