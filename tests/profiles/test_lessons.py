"""What a profile keeps of picks and undone corrections, and whom a mail or a pick was for."""

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose._serve import mail as documents
from stored import exported
from support import NAME, NAMED, files_of, learn_all


def pick_name(draft, before):
    draft.accept(next(s for s in draft.candidates(before + NAME[:4]) if s.text == NAME[4:]))


def picks(profile):
    return [f"{pick['lead']} {pick['word']}".strip() for pick in exported(profile, "pick")]


@pytest.mark.parametrize(
    ("context", "after", "is_kept"),
    [
        ({}, " is my aunt.", True),
        ({}, " is my password.", False),
        ({}, ". That is the password.", False),
        ({"subject": "Router password"}, "", False),
        ({"previous": "What is your password?"}, "", False),
    ],
)
def test_a_pick_passes_the_rules_of_its_mail(personal, folder, context, after, is_kept):
    learn_all(personal, NAMED)
    with personal.draft() as draft:
        pick_name(draft, "")
        draft.update(**context)
        draft.suggest(NAME + after)
    personal.close()
    assert picks(ec.Profile(folder)) == ([NAME] if is_kept else [])


def test_forgetting_a_passage_takes_its_picks_and_no_others(personal):
    learn_all(personal, NAMED)
    passage = f"We will write to {NAME} tonight."
    for before in ("We will write to ", "That was from "):
        draft = personal.draft()
        pick_name(draft, before)
    assert vars(personal.forget(passage)) == {
        "mails": 0,
        "picks": 1,
        "entries": 0,
        "corrections": 0,
    }
    assert picks(personal.profile) == [f"was from {NAME}"]


def undo_correction(composer, way, **context):
    if way == "draft":
        draft = composer.draft(**context)
        draft.reject(draft.correction("I think teh"))
        return
    session = composer.session(correct=True, **context)
    session.edit("I think teh")
    session.wait()
    assert session.correct().text == "the"
    session.edit("I think the ")
    assert session.undo().text == "teh"
    session.edit("I think teh")


@pytest.mark.real
@pytest.mark.parametrize("way", ["draft", "session"])
def test_an_undone_correction_stays_undone(folder, way):
    def corrects(composer):
        return composer.draft().correction("We saw teh") is not None

    with ec.Composer(profile=folder, power="saver") as composer:
        undo_correction(composer, way, field="private")
        assert exported(composer.profile, "undone correction") == []
        undo_correction(composer, way)
    with ec.Composer(profile=folder, power="saver") as composer:
        assert not corrects(composer)
        assert composer.forget("teh").corrections == 1 and corrects(composer)
    assert b"teh" not in b"".join(files_of(folder).values())


MESSAGE = (
    "From: Robin <robin@example.com>\n"
    "To: =?utf-8?q?Lee=2C_Ada?= <al7@example.com>, k7@example.com\n"
    "Cc: bo.berg@example.com\nBcc: Cy <cy@example.com>, robin@example.com\n\nThe plan stands.\n"
)
EVERYONE = "Ada Lee <al7@example.com>, k7@example.com, bo.berg@example.com, Cy <cy@example.com>"


def addressees(profile, kind="mail"):
    return [line["addressees"] for line in exported(profile, kind)]


def test_a_mailbox_and_an_editor_give_all_recipients(personal, tmp_path):
    personal.learn("Other words.", to=EVERYONE)
    personal.learn("More words.", to=documents.read(MESSAGE, "", True).context["to"])
    (tmp_path / "sent.eml").write_text(MESSAGE)
    assert main(["learn", str(tmp_path / "sent.eml"), "--profile", str(tmp_path / "profile")]) == 0
    expected, *read = addressees(personal.profile)
    assert len(expected) == 4 and read == [expected, expected]
    assert personal.profile.mails()[-1].to == "Ada Lee"


def test_a_reply_and_its_picks_know_the_address(personal):
    learn_all(personal, NAMED)
    personal.learn("Other words.", to="Robin <robin@example.com>")
    with personal.draft_reply(MESSAGE.encode()) as draft:
        assert draft.to == "Robin"
        pick_name(draft, "Then tell ")
    assert addressees(personal.profile, "pick") == addressees(personal.profile)[-1:]


@pytest.mark.real
def test_those_in_copy_are_not_greeted(real_composer):
    def greeted(**people):
        return {one.text for one in real_composer.draft(**people).candidates("Hi ")} & {"Ada", "Bo"}

    assert greeted(to="Ada", cc=["Bo Berg"]) == {"Ada"}
    assert greeted(to="Ada, Bo Berg") == {"Ada", "Bo"}
