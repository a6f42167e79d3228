"""Who is who: greetings, sign-offs, and names copied from the context."""

import pytest

import edge_compose as ec
from support import OPEN
from test_phrase_style import REPLY, phrase

real = pytest.mark.real


def offered(composer, text, **context):
    """Every way of asking, with the gate open."""
    with composer.draft(**context) as draft:
        found = [draft.suggest(text, style=style, **OPEN) for style in ("cautious", "phrase")]
        return [one.text for one in [*found, *draft.candidates(text, 6)] if one]


@pytest.mark.parametrize(
    ("to", "name"),
    [
        ("Søren Kjær", "Søren"),
        ("Anne-Sophie Roux <a@example.com>", "Anne-Sophie"),
        ("Nguyễn Văn An", "Nguyễn"),
        ("D’Arcy Wills", "D’Arcy"),
        ('"Okoye, Chinwe" <c@example.com>', "Chinwe"),
        ("Okoye, Chinwe <c@example.com>", "Chinwe"),
        ("van der Berg, Joost <j.berg@example.com>", "Joost"),
        ("Okoye, Chinwe;", "Chinwe"),
        (["Okoye, Chinwe"], "Chinwe"),
        ("Dr. Ilse Vogel", "Ilse"),
        ("MAREK NOWAK", "Marek"),
    ],
)
def test_even_a_random_model_greets_the_recipient_to_the_letter(composer, to, name):
    for size in range(len(name)):
        found = composer.draft(to=to).suggest(
            f"Hi {name[:size]}", style="phrase", threshold=0.5, min_chars=1
        )
        assert found.words[0] == name[size:]


def test_a_profile_never_makes_a_new_name_less_likely(tiny_bundle, composer, tmp_path):
    with ec.Composer(tiny_bundle, profile=tmp_path, power="saver") as personal:
        for topic in "plan", "deck", "call", "list":
            personal.learn(f"Hi Jonas,\n\nI told Jonas of the {topic}.", to="Jonas")
        for text in "Hi ", "Hi Jo", "Hi Jordan,\n\nI told Jo":
            plain, own = (
                one.draft(to="Jordan").candidates(text, 12) for one in (composer, personal)
            )
            rest = "Jordan".removeprefix(text.rpartition(" ")[2])
            plain, own = ({one.text: one.confidence for one in row}[rest] for row in (plain, own))
            assert own >= plain


@pytest.mark.parametrize(
    ("headers", "given", "sender"),
    [
        ("To: Sam Reed <s@example.com>", None, "Sam Reed"),
        ("To: Sam Reed <s@example.com>", "Lee", "Lee"),
        ("To: Sam Reed <s@example.com>\nCc: Lee <l@example.com>", None, ""),
        ("To: Build team <b@example.com>\nList-Id: <b.example.com>", None, ""),
    ],
)
def test_a_reply_s_writer_is_the_mail_s_one_recipient(composer, headers, given, sender):
    message = f"From: Ana <a@example.com>\n{headers}\n\nIs it ready?".encode()
    assert composer.draft_reply(message, sender=given).sender == sender


@real
@pytest.mark.parametrize("greeting", ["Hi ", "Hello "])
@pytest.mark.parametrize("to", ["Morgan Achterberg", "Wei Chen", "Ines"])
def test_a_greeting_gets_its_name_before_a_letter_of_it_is_typed(real_composer, greeting, to):
    assert phrase(real_composer, greeting, to=to).startswith(to.split()[0])


@real
def test_an_empty_reply_is_greeted_only_as_a_phrase_and_only_by_name(real_composer):
    assert phrase(real_composer, "", **REPLY) == "Hi Noor,"
    assert real_composer.draft(**REPLY).suggest("") is None
    assert phrase(real_composer, "", to="noor@example.com", subject="Draft") == ""
    assert real_composer.draft(**REPLY).suggest("", style="phrase", threshold=0.99) is None


@real
@pytest.mark.parametrize(
    ("text", "context", "rest"),
    [
        ("Kind reg", {"sender": "Lindqvist, Åsa"}, "ards,\nÅsa"),
        ("Cheers,", {"sender": "Jean-Luc Roy <j@example.com>"}, "\nJean-Luc"),
        ("Many thanks,\n", {"sender": "Oluwaseun Ade"}, "Oluwaseun"),
        ("Best wis", {}, "hes,\nLee"),
    ],
)
def test_a_sign_off_comes_with_the_writer_s_name(real_composer, text, context, rest):
    mail = f"Hi Noor,\n\nIt is attached.\n\n{text}"
    assert phrase(real_composer, mail, **REPLY, **context) == rest


@real
def test_a_name_that_stands_below_already_is_not_added(real_composer):
    mail = "Hi Noor,\n\nIt is attached.\n\nKind reg"
    assert phrase(real_composer, mail, after="\nLee Park", sender="Lee Park", **REPLY) == "ards,"


@real
@pytest.mark.parametrize(
    ("text", "context", "never", "where_right"),
    [
        ("Yes.\n\nBest regards,\nN", REPLY, "oor", {"sender": "Noor"}),
        ("Yes.\n\nRegards, N", REPLY, "oor", {"sender": "Noor"}),
        ("Yes.\n\nCheers,\nMich", {"sender": "Lee"}, ("ael", "elle"), {"sender": "Michael"}),
        ("That works for me. See you then.\n\nJenn", {}, "ifer", {"sender": "Jennifer"}),
        ("Hi L", {"previous": REPLY["previous"]}, "ee", {"to": "Lee"}),
        ("Hello Ste", REPLY, ("ve", "ph"), {"to": "Steve"}),
        ("Dear M", REPLY, ("r", "s", "iss", "adam"), {"to": "Mrs. Helen Park"}),
        ("Dear S", REPLY, "ir", {"to": "Siri"}),
        ("Could you ask Ren", {"to": "Renée Fox"}, "ee", {"to": "Renee Fox"}),
    ],
)
def test_it_never_names_the_wrong_person(real_composer, text, context, never, where_right):
    assert [one for one in offered(real_composer, text, **where_right) if one.startswith(never)]
    assert not [one for one in offered(real_composer, text, **context) if one.startswith(never)]


@real
@pytest.mark.parametrize(
    ("text", "context", "start"),
    [
        ("Dear M", {"to": "Mrs. Helen Park"}, "rs"),
        ("Dear Dr. ", {"to": "Helen Park"}, "Park"),
        ("Hi every", {"to": "Ana, Bo, Chidi"}, "one"),
        ("Hi Noor,\n\nThanks!\n\nBest reg", REPLY, "ards"),
        ("Hi Noor,\n\nUnfortun", REPLY, "ately"),
        ("Could you ask Ren", {"to": "Renée Fox"}, "ée"),
        ("Sorry, I will mi", {}, "ss"),
    ],
)
def test_what_is_right_in_those_places_is_still_offered(real_composer, text, context, start):
    assert [one for one in offered(real_composer, text, **context)[:4] if one.startswith(start)]


@real
@pytest.mark.parametrize(
    ("to", "previous", "text", "greeting"),
    [
        ("Mrs. Agnes Thorne", "Hello,\n\nIt broke.\n\nAgnes Thorne", "", "Dear Mrs. Thorne,"),
        ("Mrs. Agnes Thorne", "", "Dear ", "Mrs. Thorne,"),
        ("Dr. Ilse Vogel", "", "Hi ", "Ilse,"),
        ("Dr. Ilse Vogel", "", "Dear ", "Dr. Vogel,"),
        ("Ilse Vogel", "", "Dear Prof. ", "Vogel,"),
        ("ILSE VOGEL", "", "Hi ", "Ilse,"),
        ("William Ames", "Hi Lee,\n\nAny news?\n\nThanks,\nBill", "", "Hi Bill,"),
        ("Ilse Vogel", "Hi Lee,\n\nAny news?", "> Hi Lee,\n>\n> Any news?\n\n", "Hi Ilse,"),
        ("Ilse Vogel", "", "On Monday, Ilse wrote:\n> Any news?\n\nHi ", "Ilse,"),
        ("Customer Care <care@example.com>", "Hi Lee,\n\nAny news?", "", ""),
        ("Ilse Vogel", "Bonjour Lee,\n\nDes nouvelles ?", "", ""),
    ],
)
def test_a_greeting_has_the_form_that_suits_its_person(real_composer, to, previous, text, greeting):
    assert phrase(real_composer, text, to=to, previous=previous) == greeting


@real
def test_a_title_is_not_dropped_for_the_given_name(real_composer):
    assert "gnes" in offered(real_composer, "Dear A", to="Agnes Thorne")
    assert not [
        one for one in offered(real_composer, "Dear A", to="Mrs. Agnes Thorne") if "gnes" in one
    ]
