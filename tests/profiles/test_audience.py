"""What was written to one person is offered only to that person."""

import pytest

import edge_compose as ec
from support import OPEN, wait_for_hashes

pytestmark = pytest.mark.real

WREN, ILSE, TAO = "Wren Abara <wren@a.org>", "Ilse Marr <ilse@a.org>", "Tao Lin <tao@a.org>"
TOLD = "The new supplier is Quenbrook, as of today."


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with ec.Composer(profile=tmp_path_factory.mktemp("profile"), power="saver") as opened:
        yield opened


@pytest.fixture
def own(shared):
    shared.profile.erase()
    return shared


def tell(composer, recipients, text=TOLD):
    for number, to in enumerate(recipients):
        assert composer.learn(text, subject="Note" + " again" * number, to=to)


def offers(composer, to, typed="The new supplier is Que"):
    """All that any presenter has for the place, as one text."""
    with composer.draft(to=to) as draft:
        found = [
            draft.suggest(typed, style="phrase", **OPEN),
            *draft.candidates(typed, 12, correct=True),
            *draft.candidates(typed, 3, max_words=4),
            *draft.explain(typed),
            draft.correction(typed + "nbrok", threshold=0),
        ]
    return "|".join(one.text for one in found if one)


@pytest.mark.parametrize(
    ("recipients", "reader", "is_offered"),
    [
        ([WREN, WREN], WREN, True),
        ([WREN, WREN], "WREN@A.ORG", True),
        (["Wren Abara", "wren abara"], WREN, True),
        ([WREN, WREN, WREN], ILSE, False),
        ([WREN, WREN], "", False),
        ([WREN, WREN], f"{WREN}, {ILSE}", False),
        ([WREN, WREN], f"{WREN}\nCc: {ILSE}", False),
        ([WREN, WREN], "Wren Abara <wren@other.org>", False),
        ([WREN, "W. A. <Wren@a.org>", "wren@a.org"], ILSE, False),
        ([WREN, "Wren Abara"], ILSE, False),
        ([f"{WREN}, {TAO}", f"{TAO}, {WREN}"], ILSE, False),
        ([f"{WREN}, {TAO}", f"{TAO}, {WREN}"], TAO, True),
        ([WREN, f"{WREN}, {TAO}"], ILSE, False),
        ([WREN, TAO], ILSE, True),
        ([WREN, TAO], "", True),
        ([WREN, ""], ILSE, True),
        (["", ""], "", True),
        # A copy to an archive does not make all mail one circle's.
        ([f"{WREN}, log@a.org", f"{TAO}, log@a.org"], ILSE, True),
    ],
)
def test_who_may_have_a_word(own, recipients, reader, is_offered):
    tell(own, recipients)
    assert ("nbrook" in offers(own, reader)) == is_offered


def test_a_draft_follows_its_recipients(own):
    tell(own, [WREN] * 3)
    with own.session(to=WREN) as session:
        session.edit("The new supplier is Que")
        assert "nbrook" in session.wait().ghost.text
        session.update(to=ILSE)
        assert "nbrook" not in str(session.view.ghost) + str(session.wait().ghost)


def test_forgetting_a_person_does_not_publish_what_they_were_told(own):
    tell(own, [WREN] * 2)
    own.forget("Wren Abara")
    own.learn(f"Once more: {TOLD}", to=WREN)
    assert "nbrook" not in offers(own, ILSE) + offers(own, "")


@pytest.mark.parametrize("is_hashed", [False, True])
def test_common_words_are_not_put_in_a_private_order(tmp_path, is_hashed):
    typed = "Between us, I have decided to sell the "
    with ec.Composer(profile=tmp_path) as composer:
        tell(composer, [TAO, ILSE], "A violin was found in the hall.")
        tell(composer, [WREN] * 4, typed + "violin.")
        if is_hashed:
            wait_for_hashes(composer)
        assert "violin" in offers(composer, WREN, typed)
        assert "violin" not in offers(composer, ILSE, typed)


def test_the_greeting_and_the_sign_off_are_for_everybody(own):
    for text in "It is done.", "See you there.", "No news yet.", "All is well.":
        own.learn(f"Good morning Wren!\n\n{text}\n\nOnward and upward,\nJorunn", to=WREN)
    draft = own.draft(to=ILSE)
    assert draft.suggest("", style="phrase").text == "Good morning Ilse!"
    assert draft.suggest("Yes.\n\nOnward a", style="phrase").text == "nd upward,\nJorunn"


def test_an_answer_on_the_last_line_is_no_sign_off(own):
    tell(own, [WREN] * 3, "The name of the buyer:\n\nQuenbrook")
    assert "nbrook" in offers(own, WREN, "The name of the buyer:\n\nQue")
    assert "nbrook" not in offers(own, ILSE, "The name of the buyer:\n\nQue")


def test_a_pick_is_for_the_people_of_its_draft(own):
    def pick(to):
        with own.draft(to=to) as draft:
            bar = draft.candidates("I was told that it is emphyse", 6)
            draft.accept(next(one for one in bar if one.text == "ma"))

    def is_in_bar(to):
        with own.draft(to=to) as draft:
            return "mphysema" in [one.text for one in draft.candidates("I was told that it is e")]

    pick(WREN)
    assert [is_in_bar(to) for to in (WREN, ILSE, "")] == [True, False, False]
    pick(TAO)
    assert is_in_bar(ILSE) and is_in_bar("")


def test_a_few_mails_make_the_model_no_surer_of_what_they_lack(own):
    tell(own, ["", ""], "The lease ends on the last day.")
    for typed in "The lease ends on the last day of Sept", "It was a beautiful morn", "Happy birt":
        personal, plain = (
            own.draft(field=field).suggest(typed, max_words=1, **OPEN)
            for field in ("text", "private")
        )
        assert personal.text == plain.text and personal.confidence < plain.confidence + 0.02
