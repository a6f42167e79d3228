"""Corpus cleaning, on mail written for these tests."""

import random
from dataclasses import replace

import pytest

for package in ("datasketch", "faker", "py3langid", "wordfreq"):
    pytest.importorskip(package)

from edge_compose.mail import Mail  # noqa: E402
from edge_compose_export.cleaning import (  # noqa: E402
    Disguised,
    Terms,
    as_hosts_give_it,
    clean,
    disguise,
    split,
    with_senders,
)

pytestmark = pytest.mark.export

NOTE = "Could you send me the figures before the meeting?"
FILLER = "we should look at this again before the team meets next week and then send it on"


def varied(count: int, ending: str = "", **fields: str) -> list[Mail]:
    """Mails in plain words, no two of them alike."""
    chance = random.Random(0)
    bodies = (" ".join(chance.choices(FILLER.split(), k=24)) for _ in range(count))
    return [Mail(body=f"{body}.{ending}", **fields) for body in bodies]


def texts(disguised: Disguised, spans: list[tuple[int, int]]) -> list[str]:
    return [disguised.mail.body[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("mail", "reason"),
    [
        (Mail(body="Hola, ¿puedes enviarme las cifras antes de la reunión?"), "other language"),
        (Mail(body="Kannst du mir die Zahlen vor der Besprechung schicken?"), "other language"),
        (Mail(body="请在开会之前把这些数字发给我，谢谢你的帮助。"), "other language"),
        (Mail(body=NOTE, automatic=True), "machine mail"),
        (Mail(body=NOTE, subject="Automatic reply: budget"), "machine mail"),
        (Mail(body="Your order has shipped. Do not reply to this email."), "machine mail"),
        (Mail(body="This whole plan is bullshit and you know it."), "offensive"),
        (Mail(body=NOTE, previous="What a Fucking mess."), "offensive"),
        (Mail(body="Thanks"), "too short"),
        (Mail(body=""), "too short"),
        (Mail(body="in 12.5 | 77.25\nout 14.75 | 91.5\nnet 2.25 | 14.25"), "not prose"),
        (Mail(body="and so on " * 3000), "too long"),
    ],
)
def test_unfit_mail_is_dropped_and_counted(mail: Mail, reason: str) -> None:
    cleaned = clean([mail])
    assert cleaned.mails == []
    assert cleaned.counts[f"dropped: {reason}"] == 1


@pytest.mark.parametrize(
    "body",
    [NOTE, "ok see you there", "The class will assess Scunthorpe.", "Thanks a lot,\n\nDana"],
)
def test_plain_mail_is_kept_as_it_is(body: str) -> None:
    assert clean([Mail(body=body)]).mails == [Mail(body=body)]


def test_text_is_normalised_as_the_runtime_does() -> None:
    (mail,) = clean([Mail(body="See\u00a0you at the cafe\u0301.\r\nBye \ud800")]).mails
    assert mail.body == "See you at the caf\u00e9.\nBye \ufffd"


def test_quotes_and_signatures_go() -> None:
    body = f"{NOTE}\n\n-- \nDana Reyes\nHead of Sales\n\nOn Monday, Kim wrote:\n> Any news?"
    cleaned = clean([Mail(body=body)])
    assert [mail.body for mail in cleaned.mails] == [NOTE]
    assert cleaned.counts["trimmed: quote or signature"] == 1


@pytest.mark.parametrize(
    "footer",
    [
        "\nOur purple elephants have been moving furniture with a smile since last century.",
        "\n\nkeep smiling\nstay curious\ndrink water",
    ],
)
def test_a_repeated_footer_goes_and_its_mails_stay(footer: str) -> None:
    assert clean(varied(6, footer)).mails == varied(6)


def test_a_common_closing_stays() -> None:
    mails = varied(9, "\nPlease let me know if you have any questions.\n\nThanks,\nDana")
    assert clean(mails).mails == mails


def test_templates_are_dropped() -> None:
    form = "Your request number {} has been approved and will be carried out this week."
    cleaned = clean(Mail(body=form.format(number)) for number in range(6))
    assert cleaned.mails == []
    assert cleaned.counts["dropped: template"] == 6


def test_only_the_first_of_near_duplicates_stays() -> None:
    first, other = varied(2)
    assert clean([first, replace(first, body=f"Kim, {first.body}"), other]).mails == [first, other]


def test_pii_is_blanked_in_body_and_context() -> None:
    mail = Mail(
        body="Please call me on 415-555-0132 when you are back in the office.",
        previous="Write to dana@example.com about it.",
    )
    (cleaned,) = clean([mail]).mails
    assert cleaned.body == "Please call me on [...] when you are back in the office."
    assert cleaned.previous == "Write to [...] about it."


def test_a_secret_that_the_detector_misses_is_blanked_too() -> None:
    mail = Mail(body="Please come in when you are back. The safe word is quill as before.")
    assert clean([mail]).mails[0].body.endswith("back. The [...] is [...].")


def test_the_report_holds_counts_that_add_up_and_no_text() -> None:
    cleaned = clean([Mail(body=NOTE), Mail(body=NOTE), Mail(body="Zorvath")])
    assert [line.split(maxsplit=1) for line in cleaned.report().splitlines()] == [
        ["3", "read"],
        ["1", "dropped: near-duplicate"],
        ["1", "dropped: too short"],
        ["1", "kept"],
    ]
    assert "figures" not in repr(cleaned)


def test_many_writers_are_held_out_whole() -> None:
    mails = [Mail(body=f"mail {n}", writer=f"writer {n % 200}") for n in range(1000)]
    training, held_out = split(mails)
    assert len(training) + len(held_out) == 1000
    assert 50 <= len(held_out) <= 150
    assert {m.writer for m in training}.isdisjoint(m.writer for m in held_out)
    assert split(mails[::-1])[1] == held_out[::-1]


def test_one_writer_is_held_out_by_mail() -> None:
    mails = [Mail(body=f"mail {n}", writer="dana") for n in range(1000)]
    assert 70 <= len(split(mails)[1]) <= 130


@pytest.fixture(scope="module")
def terms() -> Terms:
    ending = " Thanks for asking Priya and Acme on Monday about the turbine and the frobnitz."
    return Terms(
        [*varied(10, ending, to="Priya"), Mail(body="We met Okonkwo for the risk review.")]
    )


def test_terms_are_names_and_jargon(terms: Terms) -> None:
    assert all(word in terms for word in ["Priya", "acme", "Acme's", "turbine", "frobnitz", "x17"])
    assert not any(word in terms for word in ["Thanks", "Monday", "team", "review", "I"])
    assert terms.commonest_names(5) == ["priya", "acme", "okonkwo"]


def test_terms_and_titles_are_hidden_from_the_loss(terms: Terms) -> None:
    body = "On Monday I told Acme and the Risk Team about the frobnitz at [...]."
    disguised = disguise(Mail(body=body), terms)
    assert set(texts(disguised, disguised.hidden)) == {"Acme", "Risk", "Team", "frobnitz", "[...]"}
    assert texts(disguised, disguised.names) == ["Acme"]


def test_a_person_is_swapped_throughout_and_copying_is_learned(terms: Terms) -> None:
    mail = Mail(to="Priya", previous="Priya here.", body="Hi Priya, is this Priya's?")
    disguised = disguise(mail, terms)
    name = disguised.mail.to
    assert name != "Priya"
    assert disguised.mail == Mail(
        to=name, previous=f"{name} here.", body=f"Hi {name}, is this {name}'s?"
    )
    assert disguised.hidden == []


def test_a_writer_s_sign_off_becomes_the_sender_of_all_their_mail(terms: Terms) -> None:
    mails = [*varied(3, "\n\nPriya", writer="p"), *varied(1, writer="p"), *varied(2, "\nPriya")]
    assert [mail.sender for mail in with_senders(mails, terms)] == ["Priya"] * 4 + [""] * 2


def test_stand_ins_are_of_many_kinds_and_are_learned_from_the_from_line(terms: Terms) -> None:
    mails = [disguise(mail, terms) for mail in varied(200, "\n\nPriya", sender="Priya")]
    names = [one.mail.sender for one in mails]
    assert all(one.mail.body.endswith(one.mail.sender) and not one.hidden for one in mails)
    assert any("-" in name for name in names) and not all(map(str.isascii, names))
    sizes = {len(as_hosts_give_it(one.mail).sender.split()) for one in mails}
    assert sizes == {0, 1, 2}


def test_only_a_term_of_few_uses_is_learned_from_the_context(terms: Terms) -> None:
    disguised = disguise(Mail(subject="Okonkwo at Acme", body="We met Okonkwo at Acme."), terms)
    assert texts(disguised, disguised.hidden) == ["Acme"]
